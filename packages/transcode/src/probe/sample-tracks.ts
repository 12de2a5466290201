import type { Tools } from "@ffleet/ffmpeg";
import {
  type AudioStream,
  type AudioTrack,
  audioStreams,
  copiesOf,
  FormatScan,
  idrListCommand,
  type MediaFacts,
  mayOverload,
  overloadIn,
  type Plan,
  peakCommand,
  type Source,
  type Stream,
  TrialLog,
  trialCommand,
  type VideoStream,
  withPackets,
  withStream,
} from "@ffleet/media";
import { hearFourth } from "../episode/channels.ts";
import { scanWithProbe, tallyPackets } from "./ffprobe.ts";
import { liveSeconds } from "./sample-video.ts";

// What is too dear to learn of every stream is learnt here, of those for which a first plan shows it to matter.

async function peakOf(tools: Tools, source: Source, track: AudioTrack): Promise<number> {
  let peak = 0;
  await tools.ffmpeg(peakCommand(source, track), {
    onStderr(line) {
      // With one filter graph no line loses its prefix, so one that names no input is a tag.
      const found = overloadIn(line);
      if (found?.input !== undefined) peak = Math.max(peak, found.peak);
    },
  });
  return peak;
}

export async function sampleSound(
  tools: Tools,
  plan: Pick<Plan, "source">,
  track: AudioTrack,
): Promise<Partial<AudioStream>> {
  const { source } = plan;
  const { stream, encoder } = track;
  const formats = await scanWithProbe(
    tools,
    source,
    new FormatScan(stream, source.facts, { isCopied: !encoder }),
  );
  // A loudness target sets the level itself.
  const isLevelled = "loudness" in plan && plan.loudness !== undefined;
  if (!encoder || isLevelled || stream.peak !== undefined || !mayOverload(track)) return formats;
  return { ...formats, peak: await peakOf(tools, source, track) };
}

async function hasIdrKeyframes(tools: Tools, source: Source, stream: VideoStream): Promise<boolean> {
  const command = idrListCommand(source, stream, stream.extent ? undefined : liveSeconds + 1);
  if (!command) return true;
  let count = 0;
  await tools.ffmpeg(command, { onStderr: (line) => (count += Number(line.startsWith("0,"))) });
  return count >= (stream.opening?.keyframes ?? 0);
}

/** The facts of a plan's source, with all that could still change the plan. Undefined if they had it already. */
export async function sampleTracks(tools: Tools, plan: Plan): Promise<MediaFacts | undefined> {
  const { source, video, audio } = plan;
  let { facts } = source;
  const learn = <S extends Stream>(stream: S, found: Partial<S>) => {
    if (Object.keys(found).length > 0) facts = withStream(facts, stream, found);
  };
  const isPictureCopied = video && copiesOf(plan).includes(video.stream);
  if (isPictureCopied && plan.kind === "hls" && video.stream.hasIdrKeyframes === undefined) {
    learn(video.stream, { hasIdrKeyframes: await hasIdrKeyframes(tools, source, video.stream) });
  }
  // A viewer cannot wait while a whole film is read.
  const hasViewer =
    ("isProgressive" in plan && plan.isProgressive) || ("isSeekable" in plan && plan.isSeekable);
  if (hasViewer) return facts === source.facts ? undefined : facts;

  const sounds = audio.flatMap(({ stream, encoder }) => (!encoder && stream.codec === "aac" ? stream : []));
  if (!video && sounds.some(({ hasHoles }) => hasHoles === undefined)) {
    const listed = audioStreams(withPackets(facts, await tallyPackets(tools, source), false));
    for (const stream of listed) learn(stream, { hasHoles: stream.hasHoles ?? false });
  }
  for (const track of audio.filter(({ stream }) => !stream.file)) {
    learn(track.stream, await sampleSound(tools, plan, track));
    learn(track.stream, await hearFourth(tools, source, track));
  }
  const copies = [...(isPictureCopied ? [video.stream] : []), ...sounds].filter(
    ({ isDamaged }) => isDamaged === undefined,
  );
  const trial = new TrialLog(copies);
  if (copies.length > 0)
    await tools.ffmpeg(trialCommand(source, copies), { onStderr: (line) => trial.add(line) });
  for (const stream of copies) learn(stream, { isDamaged: trial.isDamaged(stream) });
  return facts === source.facts ? undefined : facts;
}
