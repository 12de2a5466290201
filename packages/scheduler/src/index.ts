export { allocate } from "./allocate.ts";
export { memoryFor } from "./claims.ts";
export { nextLease, roomOf } from "./next-lease.ts";
export type * from "./snapshot.ts";
