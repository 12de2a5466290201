// For the server, which serves a driver to the HTTP driver. None of this is published.
export { Client } from "./client.ts";
export { confined } from "./confined.ts";
export type { Driver } from "./driver.ts";
export { redisDriver } from "./redis-driver.ts";
