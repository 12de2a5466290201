import { formats } from "../audio/formats.ts";
import { cutBeforeRange, startingAtZero } from "../audio/start.ts";
import { referenceSound } from "../contents/sound.ts";
import type { AudioPlan } from "../episode/plan.ts";
import { chapterComments, type PlacedChapter, withLead } from "../labels/chapters.ts";
import { meterFilters } from "../loudness/meter.ts";
import { pictureSource } from "../picture/tiles.ts";
import type { Cover, Plan } from "../plan/plan.ts";
import { tagArguments } from "../plan/tags.ts";
import { untagging } from "../probe/colour.ts";
import { audioStreams } from "../probe/facts.ts";
import { inputArguments } from "../probe/guard.ts";
import { turningFilters } from "../probe/orientation.ts";
import { cutArguments, nowhere, openSource, quietLog, threadArguments } from "./input.ts";
import { audioArguments, encoderArguments } from "./tracks.ts";

/** Files in the staging folder that hold a cover, once stripped of its metadata. As a tag it is too long for a command line. */
export const coverFiles = { picture: "cover.bin", tag: "cover.txt" };

/** The file in the staging folder that holds the times of an m4a's chapters. */
export const chaptersFile = "chapters.txt";

/** A part of a command: the inputs that it adds after the source, and its arguments for the output. */
export interface CommandPart {
  inputs: string[][];
  mapping: string[];
  /** The source is opened only for its labels. */
  isFromOutput?: boolean;
}

/** What is known of an output's labels only once its sound has been measured. */
export interface Labelling {
  chapters: PlacedChapter[];
  /** The bytes that an MP3's tag must have to spare for further frames. */
  id3Room: number;
}

function coverPart(cover: Cover | undefined, input: number): CommandPart {
  if (cover?.as === "tag") {
    return {
      inputs: [["-f", "ffmetadata", "-i", coverFiles.tag]],
      mapping: ["-map_metadata:s:a:0", `${input}:g`],
    };
  }
  // A stream's own tags, such as a track's title, would override the file's in Ogg.
  const noStreamTags = ["-map_metadata:s", "-1"];
  if (!cover) return { inputs: [], mapping: noStreamTags };
  const role = ["-disposition:v:0", "attached_pic", "-metadata:s:v:0", "comment=Cover (front)"];
  const demuxer = cover.stream.codec === "png" ? "png_pipe" : "jpeg_pipe";
  return {
    inputs: [["-threads", "1", ...inputArguments(coverFiles.picture, demuxer)]],
    mapping: [...noStreamTags, "-map", `${input}:0`, "-c:v:0", "copy", ...role],
  };
}

function chapterPart({ format }: AudioPlan, { chapters, id3Room }: Labelling, input: number): CommandPart {
  const how = formats[format].chapters;
  // ffmpeg's own padding, of 10 bytes, is left over.
  if (id3Room > 0) return { inputs: [], mapping: ["-metadata_header_padding", String(id3Room + 10)] };
  if (how === "comments") return { inputs: [], mapping: tagArguments(chapterComments(chapters)) };
  if (how !== "track" || chapters.length === 0) return { inputs: [], mapping: [] };
  const titles = withLead(chapters).flatMap(({ title }, n) =>
    tagArguments({ title: title || undefined }, `:c:${n}`),
  );
  return {
    inputs: [["-f", "ffmetadata", "-i", chaptersFile]],
    mapping: ["-map_chapters", String(input), ...titles],
  };
}

/** The source's own sound, converted or copied. */
export function plainSound({ audio, range }: AudioPlan): CommandPart {
  return { inputs: [], mapping: [...audioArguments(audio, 0), ...cutArguments(range)] };
}

/** The sound of an earlier output. Of an MP3 only the tag is written, as copying would lose its encoder's delay. */
export function copiedSound({ format }: AudioPlan, path: string): CommandPart {
  return {
    inputs: [[...(format === "mp3" ? ["-t", "1"] : []), ...inputArguments(path)]],
    mapping: ["-map", "1:a:0", "-c:a:0", "copy", "-disposition:a:0", "default"],
    isFromOutput: true,
  };
}

/**
 * For a WAV that is known to hold plain samples. ffmpeg would search them for other codecs again, and before version 7
 * would handle them in packets of 4 kB, where `packetSeconds` of sound is cheaper.
 */
export function plainWavArguments({ source: { facts, timeline } }: Plan, packetSeconds: number): string[] {
  const [stream] = audioStreams(facts);
  if (timeline || facts.container !== "wav" || !stream?.codec.startsWith("pcm_")) return [];
  const bytes = ((stream.sampleRate * stream.channels * (stream.depth ?? 16)) / 8) * packetSeconds;
  return [
    "-max_probe_packets",
    "1",
    "-max_size",
    String(Math.min(2 ** 20, Math.max(4096, Math.round(bytes)))),
  ];
}

/** Opens a plan's source at `seek`. In a short WAV, ffmpeg's own search costs next to nothing. */
export function openEpisode(plan: Plan, seek = plan.range?.start): string[] {
  const wav = (plan.mediaSeconds ?? 0) > 60 ? plainWavArguments(plan, 1 / 4) : [];
  return [...wav, ...openSource(plan.source, seek)];
}

export function audioCommand(
  plan: AudioPlan,
  sound = plainSound(plan),
  labelling: Labelling = { chapters: [], id3Room: 0 },
): string[] {
  const { output } = plan;
  const [track] = plan.audio;
  const timing = [...cutBeforeRange(track.stream, plan), startingAtZero(track.stream, plan)];
  const cover = coverPart(plan.cover, 1 + sound.inputs.length);
  const chapters = chapterPart(plan, labelling, 1 + sound.inputs.length + cover.inputs.length);
  return [
    ["-y", ...quietLog, ...threadArguments(1)],
    openEpisode(plan),
    [sound.inputs, cover.inputs, chapters.inputs].flat(2),
    sound.mapping,
    cover.mapping,
    tagArguments({ language: track.stream.language }, ":s:a:0"),
    output.muxing,
    chapters.mapping,
    output.name,
    track.encoder && !sound.isFromOutput ? referenceSound(plan, track, timing) : [],
  ].flat();
}

export function extractCoverCommand({ source, stream, isCopied }: Omit<Cover, "as">): string[] {
  const upright = [...untagging(stream.colour), ...turningFilters(stream), "null"];
  const jpeg = { name: "mjpeg", options: { q: 2, pix_fmt: "yuvj420p", threads: 1 } };
  return [
    ["-y", ...quietLog, ...threadArguments(1), ...openSource(source)],
    isCopied ? ["-map", `0:${stream.index}`] : ["-filter_complex", pictureSource(stream) + upright.join()],
    encoderArguments(isCopied ? undefined : jpeg, "v:0"),
    ["-frames:v", "1", "-f", "image2pipe", coverFiles.picture],
  ].flat();
}

export function meterOutputCommand({ output, loudness }: AudioPlan): string[] {
  const filters = meterFilters(loudness?.dualMono ?? false).join(",");
  return [
    ["-v", "info", ...threadArguments(1), ...inputArguments(output.name)],
    ["-map", "0:a:0", "-filter:a", filters, ...nowhere],
  ].flat();
}
