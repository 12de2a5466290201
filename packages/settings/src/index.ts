export { isWithinHours } from "./hours.ts";
export { readOperatorPresets } from "./presets-file.ts";
export { type Overrides, readSettings, redisAddress, serverOfUp } from "./read.ts";
export { type Endpoint, parseRedisUrl, type RedisUrl } from "./redis-url.ts";
export type { Settings } from "./schema.ts";
export { keepSecret, keptSecret } from "./secrets.ts";
export { expandHome } from "./values.ts";
