import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode, Unsupported } from "@ffleet/job";
import {
  asChain,
  asHeif,
  checkLimits,
  isChainedOgg,
  isShort,
  isStill,
  lastPagesOf,
  type MediaFacts,
  pictureContainer,
  promisedSize,
  type ReadAt,
  readHeif,
  readOrientation,
  readOutline,
  readWav,
  videoStreams,
  withMatroskaCrops,
  withMeasuredLengths,
  withMp4Tracks,
  withStream,
} from "@ffleet/media";
import { withJoins } from "../episode/joins.ts";
import { readFacts, readSurvey, tallyPackets } from "./ffprobe.ts";
import { explainSystemError, withInput } from "./read-file.ts";

/** Some files flag interlacing and rotation only on their frames, so the first few packets are decoded. */
export const firstPackets = "%+#4";

/** They add what a container's headers say and ffprobe does not. */
const headerReaders: Record<string, typeof withMp4Tracks | undefined> = {
  mov: withMp4Tracks,
  matroska: withMatroskaCrops,
};

/** Refuses a file that is shorter than its own structure says, and names the demuxer if it is a picture. */
async function inspectBytes(read: ReadAt, size: number) {
  const promised = (await promisedSize(read, size)) ?? size;
  if (promised > size) {
    const message = `the input is cut short: it has ${size} bytes of the ${promised} that its header promises`;
    throw new FleetError("INPUT_TRUNCATED", message);
  }
  const chainEnd = (await isChainedOgg(read, size)) ? await lastPagesOf(read, size) : undefined;
  const container = pictureContainer(await read(0, 64));
  const heif = await readHeif(read, size);
  const orientation = container && (await readOrientation(read, size, container));
  return { container, chainEnd, heif, orientation, wav: await readWav(read, size) };
}

/** How the system says that a disk or a network mount has failed. */
const storageFailure =
  /(Input\/output error|Stale (NFS )?file handle|not connected|Host is down|No such device|timed out|Too many open files|No space left on device)$/m;

/**
 * Turns ffprobe's refusal of an input into its cause. One that was killed, never started or could not reach the file
 * says nothing of the file, so the job must be tried again.
 */
export function explainRefusal(error: unknown): never {
  if (!(error instanceof FleetError) || error.code !== "FFMPEG_FAILED") throw error;
  const { stderr = "" } = error;
  if (!/exit code 1\b/.test(error.message) || storageFailure.test(stderr)) throw error;
  if (stderr.trimEnd().endsWith("No such file or directory"))
    throw new FleetError("INPUT_NOT_FOUND", "the input went missing while it was read", error);
  if (/moov atom not found/.test(stderr) && !/low score/.test(stderr)) {
    throw new FleetError("INPUT_TRUNCATED", "the input is cut short: it lacks its index (moov atom)", error);
  }
  const refused = /\[(\w+) @ \w+\] Format not on whitelist/.exec(stderr)?.[1];
  const cause = refused
    ? `it is a playlist or another format that is not accepted (${refused})`
    : stderr.trimEnd().split(": ").at(-1);
  throw new FleetError("INPUT_UNREADABLE", `the input is not readable media: ${cause}`, error);
}

/** Hosts do not advertise their demuxers' versions. This filter came with 7.1, as did HEIC and tiles. */
const heifMarker = "xpsnr";

function cannotReadHeif(error: unknown): unknown {
  if (!hasCode(error, "FFMPEG_FAILED")) return error;
  const message = "the input is a HEIC or a tiled AVIF photo, which needs ffmpeg 7.1 or later";
  return new Unsupported(message, [`filter ${heifMarker}`]);
}

/**
 * Learns what a file holds. Throws INPUT_UNREADABLE, also beyond the limits, or INPUT_TRUNCATED. With `takesVideo`, all
 * of its video is to be converted, so a short file is surveyed in the same run.
 */
export async function probe(tools: Tools, path: string, takesVideo = false): Promise<MediaFacts> {
  const fromBytes = <T>(use: (read: ReadAt, size: number) => Promise<T>) =>
    withInput(tools, path, use).catch(explainSystemError);
  const { container, chainEnd, heif, orientation, wav } = await fromBytes(inspectBytes);
  if (container === "webp_anim" && !tools.installation.decoders.has(container)) {
    const message = "the input is an animated WebP, which this host's ffmpeg cannot decode";
    throw new Unsupported(message, [`decoder ${container}`]);
  }
  const isSurveyed = takesVideo && isShort(await fromBytes(readOutline));
  const survey = isSurveyed ? await readSurvey(tools, path).catch(explainRefusal) : undefined;
  let facts =
    wav ??
    survey?.facts ??
    (await readFacts(tools, path, { container, interval: firstPackets }).catch((error: unknown) =>
      explainRefusal(heif && !tools.installation.filters.has(heifMarker) ? cannotReadHeif(error) : error),
    ));
  if (heif) facts = asHeif(facts, heif);
  const readHeaders = headerReaders[facts.container];
  if (readHeaders) facts = await fromBytes((read, size) => readHeaders(facts, read, size));
  const [still] = orientation ? videoStreams(facts) : [];
  if (orientation && still?.rotation === 0 && !still.isMirrored)
    facts = withStream(facts, still, { orientation });
  if (chainEnd !== undefined) facts = asChain(facts);
  facts = await withJoins(tools, { path, facts }).catch(explainRefusal);
  if (facts.seconds === undefined && !isStill(facts)) {
    const tally = await tallyPackets(tools, { path, facts }).catch(explainRefusal);
    // At a link in a format that it cannot switch to, ffmpeg stops as if the file had ended.
    if (tally.lastPosition < (chainEnd ?? 0)) {
      const message = "the input is several Ogg files end to end, in formats that ffmpeg cannot read as one";
      throw new FleetError("INPUT_UNREADABLE", message);
    }
    facts = withMeasuredLengths(facts, tally);
  }
  checkLimits(facts);
  return survey?.addTo(facts) ?? facts;
}
