/**
 * Demuxers that read their one file and nothing else. Playlists (hls, dash, concat, imf), image sequences
 * (image2) and scripts open whatever their text names, and ffmpeg picks them by content, whatever the extension.
 */
const selfContained = [
  "mov,matroska,avi,asf,flv,live_flv,mpegts,mpeg,mxf,gxf,nut,ogg,rm,dv,wtv,ivf,nsv,dhav,swf,yuv4mpegpipe",
  "h261,h263,h264,hevc,vvc,m4v,mpegvideo,vc1,av1,obu,dirac,dnxhd,mjpeg,gif,apng,webp_anim",
  "wav,w64,aiff,caf,au,voc,sox,nistsphere,ircam,flac,ape,wv,tta,tak,shn,dsf,iff,mpc,mpc8",
  "mp3,aac,loas,ac3,eac3,dts,dtshd,truehd,mlp,amr,amrnb,amrwb,gsm,qcp,dss,oma,xwma",
  "jpeg_pipe,png_pipe,webp_pipe,bmp_pipe,tiff_pipe",
].join(",");

/** A file's path is absolute, so only the worker's own relay for remote files gives one like this. */
export function isRelayed(path: string): boolean {
  return path.startsWith("http://127.0.0.1:");
}

/** The arguments that open an untrusted file, for ffmpeg and ffprobe alike. */
export function inputArguments(path: string, container?: string): string[] {
  return [
    ["-protocol_whitelist", isRelayed(path) ? "http,tcp" : "file", "-format_whitelist", selfContained],
    // The default of 5 MB can end before the first keyframe of a recording that begins between two.
    ["-probesize", "50M", "-analyzeduration", "15M"],
    // By default ffprobe gives up after 64 kB of damage, where ffmpeg reads on.
    container === "mpegts" ? ["-resync_size", "2000000000"] : [],
    // By its extension a picture would go to image2, which reads %d in a name as a pattern.
    container?.endsWith("_pipe") ? ["-f", container] : [],
    ["-i", isRelayed(path) ? path : `file:${path}`],
  ].flat();
}

const pictureSignatures: [RegExp, string][] = [
  [/^ffd8ff/, "jpeg_pipe"],
  // An animated PNG has an acTL chunk after its header.
  [/^89504e47(?!.*6163544c)/, "png_pipe"],
  // An animated WebP has that flag in its VP8X chunk.
  [/^52494646.{8}5745425056503858.{9}[2367abef]/, "webp_anim"],
  [/^52494646.{8}57454250/, "webp_pipe"],
  [/^424d.{8}00000000/, "bmp_pipe"],
  [/^(49492a00|4d4d002a)/, "tiff_pipe"],
];

/** The demuxer for a file that begins as a picture does. */
export function pictureContainer(head: Uint8Array): string | undefined {
  const hex = Array.from(head, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return pictureSignatures.find(([signature]) => signature.test(hex))?.[1];
}
