import { meterFilters } from "../loudness/meter.ts";
import type { AudioPlan, Cover, LoudnessTarget } from "../plan/plan.ts";
import { tagArguments } from "../plan/tags.ts";
import { inputArguments } from "../probe/guard.ts";
import { cutArguments, openSource, quietLog, threadArguments } from "./input.ts";
import { audioArguments, encoderArguments } from "./tracks.ts";

/** Files in the staging folder that hold a cover, once stripped of its metadata. As a tag it is too long for a command line. */
export const coverFiles = { picture: "cover.bin", tag: "cover.txt" };

function coverParts(cover: Cover | undefined): { input: string[]; output: string[] } {
  if (cover?.as === "tag") {
    return { input: ["-f", "ffmetadata", "-i", coverFiles.tag], output: ["-map_metadata:s:a:0", "1:g"] };
  }
  // A stream's own tags, such as a track's title, would override the file's in Ogg.
  const noStreamTags = ["-map_metadata:s", "-1"];
  if (!cover) return { input: [], output: noStreamTags };
  const role = ["-disposition:v:0", "attached_pic", "-metadata:s:v:0", "comment=Cover (front)"];
  const demuxer = cover.stream.codec === "png" ? "png_pipe" : "jpeg_pipe";
  return {
    input: ["-threads", "1", ...inputArguments(coverFiles.picture, demuxer)],
    output: [...noStreamTags, "-map", "1:0", "-c:v:0", "copy", ...role],
  };
}

/** `level` is the filters that set a podcast's loudness, which are known only once it has been measured. */
export function audioCommand(plan: AudioPlan, level: string[] = []): string[] {
  const { source, range, output } = plan;
  const [track] = plan.audio;
  const cover = coverParts(plan.cover);
  return [
    ["-y", ...quietLog, ...threadArguments(1)],
    openSource(source, range?.start),
    cover.input,
    audioArguments([{ ...track, filters: [...track.filters, ...level] }], 0),
    cover.output,
    tagArguments({ language: track.stream.language }, ":s:a:0"),
    cutArguments(range),
    output.muxing,
    output.name,
  ].flat();
}

export function extractCoverCommand({ source, stream, isCopied }: Omit<Cover, "as">): string[] {
  const jpeg = { name: "mjpeg", options: { q: 2, pix_fmt: "yuvj420p", threads: 1 } };
  return [
    ["-y", ...quietLog, ...threadArguments(1), ...openSource(source)],
    ["-map", `0:${stream.index}`, ...encoderArguments(isCopied ? undefined : jpeg, "v:0")],
    ["-frames:v", "1", "-f", "image2pipe", coverFiles.picture],
  ].flat();
}

function meterCommand(input: string[], stream: string, filters: string[]): string[] {
  const output = ["-map", stream, "-filter:a", filters.join(","), "-threads", "1", "-f", "null", "-"];
  return ["-v", "info", ...threadArguments(1), ...input, ...output];
}

/** Measures the input as the encoder would get it at a level, without the cost of encoding. */
export function meterInputCommand(
  plan: AudioPlan,
  target: LoudnessTarget,
  level: string[],
  after: string[] = [],
): string[] {
  const [{ stream, filters }] = plan.audio;
  const chain = [...filters, ...level, ...meterFilters(target, "sample"), ...after];
  return meterCommand(openSource(plan.source, plan.range?.start), `0:${stream.index}`, chain);
}

export function meterOutputCommand({ output }: AudioPlan, target: LoudnessTarget): string[] {
  return meterCommand(inputArguments(output.name), "0:a:0", meterFilters(target, "true"));
}
