import * as z from "zod";
import type { Stream } from "../probe/facts.ts";
import { answerArguments, report } from "../probe/report.ts";

/** All that a file says of itself and must keep, each under a name for people. Numbers may be rounded a little. */
export type Inventory = Map<string, string | number>;

const tolerance = 0.0011;

export const agree = (a: string | number | undefined, b: string | number | undefined) =>
  typeof a === "number" && typeof b === "number" ? Math.abs(a - b) <= tolerance : a === b;

/** The name of the first thing in `source` that `made` lacks or has otherwise. */
export function firstLoss(source: Inventory, made: Inventory): string | undefined {
  return [...source].find(([name, value]) => !agree(value, made.get(name)))?.[0];
}

export const fraction = (text: string) =>
  text
    .split(/[/:]/)
    .map(Number)
    .reduce((above, below) => above / below);

export const headerArguments = [
  [...answerArguments("json"), "-show_data_hash", "sha256"],
  ["-show_format", "-show_streams", "-show_chapters", "-show_programs"],
].flat();

const headers = report.extend({
  streams: z.array(report.shape.streams.unwrap().element.extend({ extradata_hash: z.string().optional() })),
  programs: z.array(z.object({ tags: z.record(z.string(), z.string()).default({}) })).default([]),
});

/** These describe the container, or the encoding of the video. */
const technicalTags = /^(encoder|duration|major_brand|minor_version|compatible_brands|vendor_id)(-\w+)?$/i;

export const encodingTags = /^(encoder\w*|bps|number_of_bytes|_statistics_\w+|source_id)(-\w+)?$/i;

export type Headers = z.output<typeof headers>;

/** From ffprobe's answer to `headerArguments`. A transport stream keeps its tags with its programs. */
export function parseHeaders(json: string): Headers {
  const file = headers.parse(JSON.parse(json));
  const tags = Object.assign({}, ...file.programs.map(({ tags }) => tags), file.format.tags);
  return { ...file, format: { ...file.format, tags } };
}

/** The turn and the mirroring in a display matrix. Its third row only moves the picture back into view. */
function orientationOf(matrix: string | undefined): string | undefined {
  return matrix?.replace(/^\w+:/gm, "").match(/-?\d+/g)?.slice(0, 5).join();
}

/** What the headers say of a file and of these of its streams, which are named by their place among them. */
export function inventoryOf(file: Headers, streams: Stream[], video: number): Inventory {
  const inventory: Inventory = new Map([["the number of tracks", streams.length]]);
  function addTags(tags: Record<string, string>, of: string, isLeftOut?: (name: string) => boolean): void {
    for (const [name, value] of Object.entries(tags)) {
      const isEmpty = value === "" || (name === "language" && value === "und");
      if (!isEmpty && !technicalTags.test(name) && !isLeftOut?.(name))
        inventory.set(
          `the tag ${name.toLowerCase()}${of}`,
          (name === "creation_time" && Date.parse(value)) || value,
        );
    }
  }
  addTags(file.format.tags, "");
  for (const [n, { start_time = 0, tags }] of file.chapters.entries()) {
    inventory.set(`chapter ${n + 1}`, start_time);
    addTags(tags, ` of chapter ${n + 1}`);
  }

  for (const [n, { index, kind }] of streams.entries()) {
    const stream = file.streams[index];
    if (!stream) continue;
    const of = ` of ${kind} stream ${n}`;
    const isEncoded = n === video;
    const { sample_aspect_ratio: shape, channels = 0, codec_name: codec } = stream;
    const fields = {
      codec: isEncoded ? "" : codec,
      format: kind === "data" && !codec ? stream.codec_tag_string : undefined,
      "pixel shape": shape && (fraction(shape) || 1) !== 1 ? fraction(shape) : undefined,
      "sample rate": stream.sample_rate,
      channels: channels > 2 ? `${channels} ${stream.channel_layout}` : channels,
      contents: kind === "attachment" || codec === "ass" ? stream.extradata_hash : undefined,
      orientation: orientationOf(stream.side_data_list.find((data) => data.displaymatrix)?.displaymatrix),
    };
    for (const [name, value] of Object.entries(fields))
      if (value !== undefined) inventory.set(`the ${name}${of}`, value);
    // An MP4 must enable one track of each kind.
    for (const [flag, value] of Object.entries(stream.disposition))
      if (value || kind === "subtitle") inventory.set(`the ${flag} flag${of}`, value);
    // An MP4's tracks are given the date of the file.
    addTags(stream.tags, of, (name) => name === "creation_time" || (isEncoded && encodingTags.test(name)));
  }
  return inventory;
}
