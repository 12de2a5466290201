export { roleNames } from "../hls/master.ts";
export { clockOf } from "../tasks/decode.ts";
export * from "./choose.ts";
export * from "./cut.ts";
export * from "./fragments.ts";
export * from "./grid.ts";
export * from "./playlists.ts";
