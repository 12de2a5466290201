import type { Tools } from "@ffleet/ffmpeg";
import { builtInPresets, FleetError, type JobEdit, type Recipe } from "@ffleet/job";
import {
  audioStreams,
  checkInputIsWhole,
  checkLimits,
  FormatScan,
  filesOf,
  isShort,
  isStill,
  loudnessCommands,
  type MediaFacts,
  MeterLog,
  mainVideo,
  type Source,
  silence,
  sourceFor,
  videoStreams,
  withMeasuredLengths,
  withStream,
} from "@ffleet/media";
import { scanWithProbe, tallyPackets } from "../probe/ffprobe.ts";
import { explainRefusal, probe } from "../probe/probe.ts";
import { blaming } from "../probe/read-option.ts";
import { samplePicture, sampleVideo } from "../probe/sample-video.ts";
import { runGraph } from "./splicing.ts";

/** The probe has held their headers against their sizes, so the lengths that they state are true. */
const checkedContainers = ["mov", "matroska", "wav"];

const refusal = (why: string) =>
  new FleetError(
    "INPUT_UNREADABLE",
    `the input cannot be edited, as ${why}; convert it first, and edit the result`,
  );

/** At such a change ffmpeg builds its filters anew, and a timeline's would begin again. */
async function refuseChangingSound(tools: Tools, source: Source): Promise<void> {
  for (const stream of audioStreams(source.facts)) {
    const scan = new FormatScan(stream, source.facts, { isEdited: true });
    const { changesFormat } = { ...stream, ...(await scanWithProbe(tools, source, scan)) };
    if (changesFormat) throw refusal("its sound changes its sample rate or channels midway");
  }
}

/** An edit may keep a minute of hours, so the packets are not listed where an MP4's header tells of an even picture. */
function sampleFootage(tools: Tools, source: Source): Promise<MediaFacts> {
  const { facts } = source;
  const video = mainVideo(videoStreams(facts));
  const isEven = facts.container === "mov" && video?.seconds && !video.isVariableRate && !video.changesFormat;
  if (!isEven || isShort(facts)) return sampleVideo(tools, source, {});
  return samplePicture(tools, { ...source, facts: withStream(facts, video, { changesShape: false }) });
}

/** Sampling a video has listed its packets already. */
async function listPackets(tools: Tools, source: Source) {
  const extents = new Map(
    source.facts.streams.flatMap(({ index, extent }) => (extent ? [[index, extent]] : [])),
  );
  if (extents.size === 0) return tallyPackets(tools, source);
  const times = [...extents.values()].flatMap(({ start, end }) => [start, end]);
  return { extents, start: Math.min(...times), end: Math.max(...times) };
}

/** A span is padded to its length, which would hide a file that ends before it says. So that is found out first. */
async function sampleFile(tools: Tools, source: Source, needsPicture: boolean): Promise<MediaFacts> {
  const facts = needsPicture ? await sampleFootage(tools, source) : source.facts;
  await refuseChangingSound(tools, { ...source, facts });
  if (checkedContainers.includes(facts.container) || facts.joins || isStill(facts)) return facts;
  const tally = await listPackets(tools, { ...source, facts });
  checkInputIsWhole(facts, tally, { errors: 0, lostPackets: {} });
  const measured = withMeasuredLengths(facts, tally);
  if (measured.hasJumps && needsPicture && videoStreams(facts).length > 0 && facts.container !== "ogg")
    throw refusal("its clock jumps");
  // An MP3's packets hold its encoder's delay too, which its header leaves out.
  const isAsStated = Math.abs(tally.end - tally.start - (facts.seconds ?? 0)) <= 0.12;
  return isAsStated && !measured.hasJumps ? facts : measured;
}

async function loudnessOf(tools: Tools, command: string[]): Promise<number> {
  const log = new MeterLog();
  await runGraph(tools, command, { onStderr: (line) => log.add(line) });
  return log.reading?.loudness ?? silence;
}

/** Learns all that the timeline of an edit is made from, as facts of its input. */
export async function sampleEdit(
  tools: Tools,
  input: Source,
  edit: JobEdit,
  recipes: Recipe[],
): Promise<MediaFacts> {
  const definitions = recipes.map(({ preset }) => builtInPresets[preset]);
  const needsPicture = definitions.some(({ plays, drawsSound }) => plays !== "sound" && !drawsSound);
  const own = await sampleFile(tools, input, needsPicture).catch(explainRefusal);

  const files: Record<string, MediaFacts> = {};
  const byUse = new Map<string, MediaFacts>();
  for (const [field, path] of filesOf(edit)) {
    const isSeen = needsPicture && !field.startsWith("mix");
    const sample = async () => sampleFile(tools, { path, facts: await probe(tools, path, isSeen) }, isSeen);
    files[field] =
      byUse.get(`${isSeen} ${path}`) ??
      (await sample()
        .catch(explainRefusal)
        .catch(blaming(`edit.${field}`)));
    byUse.set(`${isSeen} ${path}`, files[field]);
  }

  const unmeasured = { ...own, edit: { files, loudness: {} } };
  const loudness: Record<string, number> = {};
  // Outputs share a measurement, and so do the places at which one advert is inserted.
  const byCommand = new Map<string, number>();
  for (const recipe of recipes) {
    const source = sourceFor(recipe, { ...input, facts: unmeasured }, tools.installation);
    checkLimits(source.facts);
    const { plays, drawsSound } = builtInPresets[recipe.preset];
    if (plays === undefined && !drawsSound) continue;
    const hasLeveler = "leveler" in recipe.options && recipe.options.leveler === true;
    for (const [name, command] of loudnessCommands(source, hasLeveler)) {
      loudness[name] = byCommand.get(command.join()) ?? (await loudnessOf(tools, command));
      byCommand.set(command.join(), loudness[name]);
    }
  }
  return { ...own, edit: { files, loudness } };
}
