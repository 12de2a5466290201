import type { Tools } from "@ffleet/ffmpeg";
import {
  carriedStreams,
  firstLoss,
  type Headers,
  headerArguments,
  inputArguments,
  inventoryOf,
  type MediaFacts,
  muxedStreams,
  PictureScan,
  parseFacts,
  parseHeaders,
  pictureScanArguments,
  type ShrinkPlan,
  type Stream,
  sourceBoxes,
  sourceElements,
  takesHeaders,
  unaskedDefaults,
  unreadPart,
} from "@ffleet/media";
import { listLines } from "../probe/ffprobe.ts";
import { patchFile, withInput } from "../probe/read-file.ts";
import { explainUnreadable } from "../verify/unreadable.ts";

/** Puts right what ffmpeg's muxer has changed in an output's headers. */
export async function mendHeaders(tools: Tools, plan: ShrinkPlan, path: string): Promise<void> {
  const isMp4 = plan.muxer === "mp4" || plan.muxer === "mov";
  const streams = muxedStreams(plan);
  const subtitles = streams.filter(({ kind }) => kind === "subtitle");
  if (isMp4) await patchFile(path, (made) => unaskedDefaults(made, subtitles));
  if (!takesHeaders(plan)) return;
  await withInput(tools, plan.source.path, (read, size) =>
    patchFile(path, (made) =>
      isMp4
        ? sourceBoxes({ read, size }, made, streams)
        : sourceElements({ read, size }, made, plan.video.stream.index),
    ),
  );
}

/** What a file says of itself in its headers and its keyframes. */
export interface Description {
  facts: MediaFacts;
  headers: Headers;
  picture: PictureScan;
}

/** `videoOf` picks the stream whose keyframes are decoded. */
export async function describeFile(
  tools: Tools,
  path: string,
  videoOf: (facts: MediaFacts) => Stream | undefined,
): Promise<Description> {
  const { stdout } = await tools.ffprobe([...headerArguments, ...inputArguments(path)]);
  const facts = parseFacts(JSON.parse(stdout));
  const headers = parseHeaders(stdout);
  const picture = new PictureScan();
  const video = videoOf(facts);
  if (video)
    await listLines(tools, { path, facts }, pictureScanArguments(video), (line) => picture.add(line));
  return { facts, headers, picture };
}

/** Names something of a source that its output would lose, and that no description of the two would show. */
export async function unseenLoss(
  tools: Tools,
  plan: ShrinkPlan,
  own: Description,
): Promise<string | undefined> {
  const { path, facts } = plan.source;
  const part = await withInput(tools, path, (read, size) =>
    unreadPart({ read, size }, facts.container, takesHeaders(plan)),
  );
  if (part || takesHeaders(plan) || facts.container !== "mov") return part;
  // With this, ffprobe reports also the tags that ffmpeg does not know.
  const { stdout } = await tools.ffprobe([...headerArguments, "-export_all", "1", ...inputArguments(path)]);
  const tag = Object.keys(parseHeaders(stdout).format.tags).find(
    (name) => !(name in own.headers.format.tags),
  );
  return tag && `the tag ${tag}`;
}

/** Describes an output, and names the first thing that it lacks of its source. */
export async function compareWithSource(
  tools: Tools,
  { carried, video }: ShrinkPlan,
  own: Description,
  path: string,
) {
  const place = carried.findIndex(({ index }) => index === video.stream.index);
  const { facts, headers, picture } = await describeFile(
    tools,
    path,
    (facts) => carriedStreams(facts)[place],
  ).catch(explainUnreadable);
  const streams = carriedStreams(facts);
  const loss =
    firstLoss(inventoryOf(own.headers, carried, place), inventoryOf(headers, streams, place)) ??
    firstLoss(own.picture.inventory, picture.inventory) ??
    (picture.changing && `the ${picture.changing}`);
  return { facts, video: streams[place], loss };
}
