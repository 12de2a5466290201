import { iso6392BTo1 } from "iso-639-2/2b-to-1.js";
import { colourOf } from "./colour.ts";
import {
  type Edges,
  type MediaFacts,
  type Role,
  roles,
  type Stream,
  type Tags,
  type VideoStream,
} from "./facts.ts";
import { type ReportedFrame, type ReportedStream, report } from "./report.ts";

/** Containers disagree on the case of tag names. */
export function tagOf(tags: Tags, name: string): string | undefined {
  return Object.entries(tags).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** In three letters. Files also say "de" or "pt-BR", for which an MP4 would be given no language at all. */
function languageOf(tags: Tags): string | undefined {
  const code = /^(?!und)([a-z]{2,3})(-[a-z\d]{2,8})*$/.exec(
    tagOf(tags, "language")?.toLowerCase() ?? "",
  )?.[1];
  return code?.length === 2 ? Object.entries(iso6392BTo1).find(([, short]) => short === code)?.[0] : code;
}

function ratio(text = ""): number | undefined {
  const [above = 0, below = 0] = text.split(/[/:]/).map(Number);
  return above > 0 && below > 0 ? above / below : undefined;
}

/** Reads a display matrix as ffprobe prints it: three rows, each after its offset. */
function orientation(matrix = ""): Pick<VideoStream, "rotation" | "isMirrored"> {
  const cells = matrix.replace(/^\w+:/gm, "").match(/-?\d+/g) ?? [];
  const [a = 1, b = 0, , c = 0, d = 1] = cells.map(Number);
  const degrees = Math.round((Math.atan2(b, a) * 180) / Math.PI);
  return { rotation: (degrees + 360) % 360, isMirrored: a * d - b * c < 0 };
}

/** From 7.1 on, ffmpeg reports and applies a container's crop, such as QuickTime's clean aperture. */
function croppedSize({ width = 0, height = 0, side_data_list }: ReportedStream) {
  const found = side_data_list.find((data) => data.crop_top !== undefined) ?? {};
  const { crop_top: top = 0, crop_right: right = 0, crop_bottom: bottom = 0, crop_left: left = 0 } = found;
  const isCropped = top + right + bottom + left > 0;
  const crop: Edges | undefined = isCropped ? [top, right, bottom, left] : undefined;
  return { width: width - left - right, height: height - top - bottom, isCropped, crop };
}

function interlacing({ field_order }: ReportedStream, frames: ReportedFrame[]): VideoStream["interlacing"] {
  if (frames.some((frame) => frame.interlaced_frame)) return "frames";
  if (field_order === undefined) return "unknown";
  return field_order === "progressive" ? "none" : "header";
}

function frameRate(stream: ReportedStream): number {
  const rates = [ratio(stream.r_frame_rate), ratio(stream.avg_frame_rate)];
  // A variable rate shows as the clock's own, such as 600 or 1000.
  return rates.find((rate) => rate !== undefined && rate <= 240) ?? 30;
}

function isVariableRate(stream: ReportedStream): boolean {
  const [nominal = 0, average = Infinity] = [ratio(stream.r_frame_rate), ratio(stream.avg_frame_rate)];
  // The nominal rate of interlaced H.264 counts fields, and one above 240 is the clock's own.
  return nominal > 240 || (average < nominal * 0.9 && Math.abs(nominal / average - 2) > 0.001);
}

function streamSeconds({ duration, start_time = 0, tags }: ReportedStream): number | undefined {
  if (duration !== undefined) return duration;
  // Matroska has only this tag, in which ffmpeg writes the time of the stream's end.
  const clock = /^(\d+):(\d+):([\d.]+)$/.exec(tagOf(tags, "duration") ?? "");
  const end = clock?.slice(1).reduce((total, part) => total * 60 + Number(part), 0);
  return end !== undefined && end > start_time ? end - start_time : undefined;
}

function rolesOf({ disposition }: ReportedStream): Role[] {
  const { descriptions, captions } = disposition;
  const synonyms: Partial<Record<Role, number>> = {
    visual_impaired: descriptions,
    hearing_impaired: captions,
  };
  return roles.filter((role) => disposition[role] === 1 || synonyms[role] === 1);
}

function sideDataOf(holders: Pick<ReportedFrame, "side_data_list">[]): string[] {
  const names = holders.flatMap(({ side_data_list }) =>
    side_data_list.flatMap((data) => data.side_data_type ?? []),
  );
  return [...new Set(names.map((name) => name.toLowerCase().replace(/\W+/g, "-").replace(/-$/, "")))];
}

function parseStream(stream: ReportedStream, frames: ReportedFrame[]): Stream {
  const base = {
    index: stream.index,
    id: stream.id,
    // ffmpeg knows fonts only by their older types.
    codec: stream.codec_name ?? /^font\/(ttf|otf|woff2?)$/.exec(stream.tags.mimetype ?? "")?.[1] ?? "unknown",
    profile: stream.profile,
    language: languageOf(stream.tags),
    isDefault: stream.disposition.default === 1,
    isForced: stream.disposition.forced === 1,
    roles: rolesOf(stream),
    sideData: sideDataOf([stream, ...frames]),
    frameCount: stream.nb_frames,
    start: stream.start_time,
    seconds: streamSeconds(stream),
    bitrate: stream.bit_rate,
    tags: stream.tags,
    sample: { packets: stream.nb_read_packets ?? 0, frames: stream.nb_read_frames ?? 0 },
  };
  const kind = stream.codec_type;
  if (kind === "audio") {
    const { sample_rate: sampleRate = 0, channels = 0, channel_layout: layout } = stream;
    const depth = stream.bits_per_raw_sample || stream.bits_per_sample || undefined;
    return { ...base, kind, sampleRate, channels, layout, depth };
  }
  if (kind === "subtitle" || kind === "attachment") return { ...base, kind };
  if (kind !== "video") return { ...base, kind: "data", codecTag: stream.codec_tag_string };

  // A photo's EXIF orientation, and one inside an H.264 stream, show only on the frames.
  const sideData = [...(frames[0]?.side_data_list ?? []), ...stream.side_data_list];
  return {
    ...base,
    kind: stream.disposition.attached_pic === 1 ? "picture" : "video",
    ...croppedSize(stream),
    pixelShape: ratio(stream.sample_aspect_ratio) ?? 1,
    ...orientation(sideData.find((data) => data.displaymatrix)?.displaymatrix),
    pixelFormat: stream.pix_fmt ?? "unknown",
    colour: colourOf(stream, frames[0]),
    level: stream.level,
    interlacing: interlacing(stream, frames),
    frameRate: frameRate(stream),
    isVariableRate: isVariableRate(stream),
    firstFrame: frames[0]?.best_effort_timestamp_time,
    timeBase: stream.time_base ?? "1/90000",
    dolbyVisionProfile: sideData.find((data) => data.dv_profile)?.dv_profile,
  };
}

/** Turns ffprobe's answer to `reportArguments` into facts. */
export function parseFacts(answer: unknown, isLengthGuessed = false): MediaFacts {
  const { format, streams, chapters, frames } = report.parse(answer);
  const container = format.format_name.replace(/,.*/, "");
  const start = format.start_time ?? 0;
  const stated = isLengthGuessed ? undefined : format.duration || undefined;
  // These state when they end, not how long they last.
  const statesEnd = ["matroska", "nut"].includes(container) && stated !== undefined && stated > start;
  const framesOf = (index: number) => frames.filter((frame) => frame.stream_index === index);
  const parsed = streams.map((stream) => parseStream(stream, framesOf(stream.index)));
  const [sound, ...others] = parsed.filter(({ kind }) => kind === "audio" || kind === "video");
  if (sound?.kind === "audio" && others.length === 0) sound.bitrate ??= format.bit_rate;
  // An MP3 starts after its encoder's delay, but the times of its chapters count from its first sound.
  const origin = container === "mp3" ? 0 : start;
  return {
    container,
    start,
    seconds: statesEnd ? stated - start : stated,
    streams: parsed,
    chapters: chapters.map(({ id, start_time = 0, end_time = 0, tags }) => ({
      ...(["ogg", "flac"].includes(container) && { id }),
      start: Math.max(0, start_time - origin),
      end: end_time - origin,
      title: tagOf(tags, "title"),
    })),
    tags: format.tags,
  };
}
