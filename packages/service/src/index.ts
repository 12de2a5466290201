export { isLoopback, listen } from "./listen.ts";
export { createLog, type Log } from "./log.ts";
export { Loop } from "./loop.ts";
export { createRegistry } from "./registry.ts";
export { bearerIn, hasBearer, isToken } from "./token.ts";
