import { FleetError } from "@ffleet/job";
import { pictureConversion, pictureDecoding } from "../picture/memory.ts";
import type { Cover, Source } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import { isStill, pictureStreams, type Stream, type VideoStream, videoStreams } from "../probe/facts.ts";
import { type AudioFormat, formats } from "./formats.ts";

/** A JPEG or a PNG, which every format takes as it is. */
export function isCopyablePicture(stream: Stream): stream is VideoStream {
  return stream.codec === "mjpeg" || stream.codec === "png";
}

/** The picture in a file that a job names. Errors call it `name`. */
export function givenPicture(source: Source, name: string): Omit<Cover, "as"> {
  const { facts } = source;
  const [stream] = isStill(facts) || facts.container === "gif" ? videoStreams(facts) : pictureStreams(facts);
  if (!stream?.width) throw new FleetError("INPUT_UNREADABLE", `${name} is not a readable picture`);
  return { source, stream, isCopied: isCopyablePicture(stream) };
}

function readablePictures({ source, abilities }: PlanContext): VideoStream[] {
  return pictureStreams(source.facts).filter(({ width, codec }) => width && abilities.decoders.has(codec));
}

/** The input's front cover, else its first picture. */
export function ownCover(context: PlanContext): VideoStream | undefined {
  const own = readablePictures(context);
  return own.find(({ tags }) => tags.comment === "Cover (front)") ?? own[0];
}

/** The job's own cover, else the input's. */
export function planCover(context: PlanContext, format: AudioFormat, given?: Source): Cover | undefined {
  const { source, ledger } = context;
  const as = formats[format].cover;
  if (!as) return undefined;
  const stream = given ? givenPicture(given, "the cover").stream : ownCover(context);
  if (!stream) return undefined;
  const isCopied = isCopyablePicture(stream);
  if (given)
    for (const picture of readablePictures(context)) ledger.note(picture, "replaced by the job's cover");
  else
    ledger.note(
      stream,
      isCopied ? "copied as the cover, without its metadata" : "encoded to JPEG as the cover",
    );
  return { source: given ?? source, stream, isCopied, as };
}

/** The bytes that reading a cover takes, and making a JPEG of it if need be. */
export function coverMemory({ stream, isCopied }: Omit<Cover, "as">): number {
  return isCopied ? pictureDecoding(stream) : pictureConversion(stream, stream, []);
}

/** A cover as the value of a METADATA_BLOCK_PICTURE tag, before base64: FLAC's picture block. */
export function pictureBlock({ stream }: Cover, picture: Buffer): Buffer {
  const type = Buffer.from(stream.codec === "png" ? "image/png" : "image/jpeg");
  const word = (value: number) => [value >>> 24, value >>> 16, value >>> 8, value];
  const frontCover = 3;
  // After the type come an empty description, the size, the colour depth and the size of a palette.
  const fields = [0, stream.width, stream.height, 24, 0, picture.length];
  const header = [...word(frontCover), ...word(type.length), ...type, ...fields.flatMap(word)];
  return Buffer.concat([Buffer.from(header), picture]);
}
