export * from "./animation/index.ts";
export { isCopyablePicture, pictureBlock } from "./audio/cover.ts";
export type { ReadDub } from "./audio/dubs.ts";
export { mayOverload, overloadIn } from "./audio/overload.ts";
export { ClipLog } from "./clips/clip-log.ts";
export { readM4a } from "./clips/m4a.ts";
export * from "./command/audio.ts";
export { clipsCommand } from "./command/clips.ts";
export * from "./command/decode.ts";
export { entersMidStream, runUpFor } from "./command/input.ts";
export { greyFile, profileFile, thumbnailCommand } from "./command/thumbnail.ts";
export { dubsCommand, hlsCommand, webCommand } from "./command/video.ts";
export * from "./contents/index.ts";
export * from "./episode/index.ts";
export * from "./ffmpeg-command/index.ts";
export * from "./hardware/index.ts";
export { codecString } from "./hls/codecs.ts";
export { masterPlaylist, secondsOf, type Written } from "./hls/master.ts";
export { hlsFolder, type Listed, masterName, renditionNames } from "./hls/names.ts";
export { planHls } from "./hls/plan-hls.ts";
export { independentTag, mediaPlaylist, parsePlaylist, sharedTarget } from "./hls/playlist.ts";
export { oversizedFrame, probedPixels, probingMemory } from "./picture/memory.ts";
export { stripPicture } from "./picture/strip.ts";
export * from "./picture/webp.ts";
export { checkAbilities } from "./plan/abilities.ts";
export { clipsCost, withCoverArt } from "./plan/cost.ts";
export { Ledger } from "./plan/ledger.ts";
export type * from "./plan/plan.ts";
export { windowOf, withRange } from "./plan/range.ts";
export { mainVideo, type PlanContext, requireAudio } from "./plan/streams.ts";
export * from "./probe/index.ts";
export * from "./segments/index.ts";
export * from "./shrink/index.ts";
export * from "./storyboard/index.ts";
export * from "./subtitles/index.ts";
export { checkTapped, reachesStatedEnd } from "./tap/check.ts";
export { tapCommand, tapFile } from "./tap/command.ts";
export { tapFrames } from "./tap/frames.ts";
export * from "./tasks/index.ts";
export { decodeText } from "./text/decode.ts";
export { isBlack, litShare } from "./thumbnail/black.ts";
export { thumbnailFormats } from "./thumbnail/formats.ts";
export { firstTime, planThumbnail } from "./thumbnail/plan-thumbnail.ts";
export * from "./timeline/index.ts";
export { addedExtents } from "./verify/added.ts";
export * from "./verify/conservation.ts";
export * from "./verify/copies.ts";
export { type Damage, isRefusal, noteDamage, TrialLog, totalDamage } from "./verify/damage.ts";
export * from "./verify/ladder.ts";
export * from "./verify/ledger.ts";
export {
  checkInputIsWhole,
  checkLengths,
  doubtfulCopies,
  matchesStatedLengths,
  withoutEmptyTracks,
} from "./verify/lengths.ts";
export { checkStreams } from "./verify/streams.ts";
export { planWeb, type WebFiles } from "./video/plan-web.ts";
export { chooseRung, joinedPictureName, unusablePicture } from "./video/stream-picture.ts";
export { browserAudio, type VideoFiles } from "./video/tracks.ts";
export type { ReadWatermark } from "./watermark/watermark.ts";
export * from "./waveform/index.ts";
