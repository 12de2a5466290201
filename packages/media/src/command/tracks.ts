import { joinedLayouts } from "../audio/split-channels.ts";
import type { AudioTrack, Encoder, Size, VideoTrack } from "../plan/plan.ts";
import { tagArguments } from "../plan/tags.ts";
import type { AudioStream, VideoStream } from "../probe/facts.ts";
import { tagOf } from "../probe/parse.ts";
import type { Labelled } from "../subtitles/cue.ts";
import { trackFilters } from "../video/chain.ts";
import { withThreads } from "../video/encoders.ts";
import { type StillClock, stillFrames } from "../video/still.ts";
import { type Branch, sharedGraph } from "./graph.ts";

export function encoderArguments(encoder: Encoder | undefined, specifier: string): string[] {
  const options = Object.entries({ c: encoder?.name ?? "copy", ...encoder?.options });
  return options.flatMap(([name, value]) => [`-${name}:${specifier}`, String(value)]);
}

function filterArguments(filters: string[], specifier: string): string[] {
  return filters.length > 0 ? [`-filter:${specifier}`, filters.join(",")] : [];
}

/** Shares threads by area. An encoder with a single one works on ffmpeg's own thread and adds none. */
export function shareThreads(renditions: Size[], threads: number): number[] {
  const areas = renditions.map(({ width, height }) => width * height);
  const total = areas.reduce((sum, area) => sum + area, 0);
  const smaller = areas.slice(1).map((area) => Math.max(1, Math.floor((threads * area) / total)));
  const taken = smaller.reduce((sum, share) => sum + (share > 1 ? share : 0), Math.min(smaller.length, 1));
  return [Math.max(1, threads - taken), ...smaller];
}

/** The graph from a stream's frames to each of these chains. */
export function pictureGraph(stream: VideoStream, chains: Branch[], clock: StillClock): string {
  if (!stream.still || chains.length === 0) return sharedGraph(`0:${stream.index}`, chains);
  return `${stillFrames(stream, clock).join(",")}[still];${sharedGraph("still", chains)}`;
}

/** Copies the streams that these specifiers name, which are in a track's codec. */
export function copiedPictures({ codec }: VideoTrack, specifiers: string[]): string[] {
  const maps = specifiers.flatMap((specifier) => ["-map", specifier]);
  return [...maps, "-c:v", "copy", ...(codec === "hevc" ? ["-tag:v", "hvc1"] : [])];
}

/** A video's arguments for its own output, and those that map `excerpting`, a second chain of filters, to another. */
export function videoArguments(video: VideoTrack, threads: number, excerpting: string[], clock: StillClock) {
  const { stream, renditions } = video;
  const source = `0:${stream.index}`;
  if (!renditions[0].encoder) return { own: copiedPictures(video, [source]) };

  const shares = shareThreads(renditions, threads);
  const encoders = renditions.flatMap(({ encoder }, n) =>
    encoderArguments(encoder && withThreads(encoder, shares[n] ?? 1), `v:${n}`),
  );
  const rungs = renditions.map(({ filters }, n) => ({
    filters: [...trackFilters(video), ...filters],
    label: `rung${n}`,
  }));
  // Without a graph, ffmpeg passes on the stream's side data, but turns every frame upright once for each output.
  if (rungs.length === 1 && stream.rotation === 0 && !stream.isMirrored && !stream.still) {
    const chain = (filters: string[] = []) => ["-map", source, ...filterArguments(filters, "v:0")];
    return { own: [...chain(rungs[0]?.filters), ...encoders], excerpts: chain(excerpting) };
  }
  const graph = pictureGraph(stream, [...rungs, { filters: excerpting, label: "excerpts" }], clock);
  const maps = rungs.flatMap(({ label }) => ["-map", `[${label}]`]);
  return { own: ["-filter_complex", graph, ...maps, ...encoders], excerpts: ["-map", "[excerpts]"] };
}

/** Keeps each frame's own time. By default ffmpeg repeats and drops frames to fit MP4 to one rate. */
export function frameTimingArguments({ stream, renditions, steady }: VideoTrack, mode = "vfr"): string[] {
  if (!renditions[0].encoder) return [];
  // Filters that are built anew midway fill in the time from 0 again, and this mode drops all of that.
  if (steady) return ["-fps_mode:v", "vfr"];
  return ["-fps_mode:v", mode, "-enc_time_base:v", stream.timeBase.replace("/", ":")];
}

/** The head of a filter graph, to which a stream's filters are appended. */
export function soundSource({ index, parts }: Pick<AudioStream, "index" | "parts">, input: number): string {
  const layout = parts && joinedLayouts[parts.length];
  if (!layout) return `[${input}:${index}]`;
  const map = layout.channels.map((channel, n) => `${n}.0-${channel}`).join("|");
  const inputs = parts.map((part) => `[${input}:${part}]`).join("");
  return `${inputs}join=inputs=${parts.length}:channel_layout=${layout.name}:map=${map},`;
}

/** Makes a stream, through its filters, the output's audio stream number `n`. */
export function mapSound(stream: AudioStream, input: number, filters: string[], n = 0): string[] {
  const { file, ...own } = stream;
  if (file) return mapSound({ ...own, index: file.index }, file.input, [...file.cut, ...filters], n);
  if (!stream.parts) return ["-map", `${input}:${stream.index}`, ...filterArguments(filters, `a:${n}`)];
  // Several outputs of one command may take the same stream, and labels must differ.
  const digest = Buffer.from(filters.join()).reduce((sum, byte) => (sum * 31 + byte) % 1e9, 0);
  const label = `[sound${input}_${stream.index}_${digest}]`;
  return [
    "-filter_complex",
    `${soundSource(stream, input)}${filters.join(",") || "anull"}${label}`,
    "-map",
    label,
  ];
}

/** A track's flags. Players start with the default one. */
export function dispositionOf({ roles = [], isForced }: Labelled, isDefault: boolean) {
  return [...(isDefault ? ["default"] : []), ...(isForced ? ["forced"] : []), ...roles].join("+") || "0";
}

export function audioArguments(tracks: AudioTrack[], input: number): string[] {
  return tracks.flatMap(({ stream, filters, encoder }, n) =>
    [
      mapSound(stream, input, filters, n),
      encoderArguments(encoder && withThreads(encoder, 1), `a:${n}`),
      [`-disposition:a:${n}`, dispositionOf(stream, n === 0)],
    ].flat(),
  );
}

/** A track's language and name. MP4 players show the handler's name as the track's. */
export function labelArguments(streams: Labelled[], type: "a" | "s"): string[] {
  return streams.flatMap(({ language, tags }, n) => {
    const title = tagOf(tags, "title");
    return tagArguments({ language, title, handler_name: title }, `:s:${type}:${n}`);
  });
}
