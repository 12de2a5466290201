export {
  type FileStamp,
  findMedia,
  isMediaPath,
  isVideoName,
  type MediaFile,
  type Search,
  stampOf,
} from "./media-files.ts";
export { fold, withExtension } from "./names.ts";
export { type Look, type WatchPace, watchMedia } from "./watch.ts";
