import type { Decoded } from "./boxes.ts";
import { childrenOf, field, ids, readMatroska } from "./ebml.ts";
import { type Edges, type MediaFacts, type VideoStream, videoStreams, withStream } from "./facts.ts";
import type { ReadAt } from "./promised-size.ts";

// A container can hide the edges of its frames. ffmpeg reports and applies that only from 7.1 on.

/** `shownShape` is the width over the height at which the rest is shown, where the container says so. */
function withCrop(stream: VideoStream, crop: Edges, shownShape?: number): VideoStream {
  const [top, right, bottom, left] = crop;
  const [width, height] = [stream.width - left - right, stream.height - top - bottom];
  const isCrop = crop.every((edge) => edge >= 0) && crop.some((edge) => edge > 0) && width > 0 && height > 0;
  if (stream.isCropped || !isCrop) return stream;
  const pixelShape = shownShape ? (shownShape * height) / width : stream.pixelShape;
  return { ...stream, width, height, pixelShape, isCropped: true, crop };
}

/** An MP4's `clap` box has four fractions: the size that is kept, and how far its centre is from the frame's. */
export function cleanAperture(stream: VideoStream, clap: Decoded<"clap">): VideoStream {
  const width = clap.cleanApertureWidthN / clap.cleanApertureWidthD;
  const height = clap.cleanApertureHeightN / clap.cleanApertureHeightD;
  // mp4box reads the offsets without their signs.
  const [x, y] = [(clap.horizOffN | 0) / clap.horizOffD, (clap.vertOffN | 0) / clap.vertOffD];
  const [across, down] = [stream.width - Math.round(width), stream.height - Math.round(height)];
  const [left, top] = [Math.floor(across / 2 + x), Math.floor(down / 2 + y)];
  return withCrop(stream, [top, across - left, down - top, left]);
}

export async function withMatroskaCrops(facts: MediaFacts, read: ReadAt, size: number): Promise<MediaFacts> {
  const streams = videoStreams(facts);
  const tracks = streams.length > 0 ? await readMatroska(read, size, ids.tracks) : undefined;
  const videos = childrenOf(tracks, ids.trackEntry).flatMap((track) => childrenOf(track, ids.video));
  return streams.reduce((known, stream, n) => {
    const of = (id: number) => field(videos[n], id) ?? 0;
    const crop: Edges = [of(ids.cropTop), of(ids.cropRight), of(ids.cropBottom), of(ids.cropLeft)];
    const shownShape = of(ids.displayHeight) && of(ids.displayWidth) / of(ids.displayHeight);
    return withStream(known, stream, withCrop(stream, crop, shownShape));
  }, facts);
}

/**
 * Cuts the edges off frames that ffmpeg has already turned upright. Facts pass between hosts, and where a later ffmpeg
 * has cut them itself, the filter keeps inside the frame and so changes nothing.
 */
export function cropping({ crop, width, height, pixelShape, rotation, isMirrored }: VideoStream): string[] {
  if (!crop) return [];
  const edges = isMirrored ? [crop[2], crop[1], crop[0], crop[3]] : crop;
  const turns = Math.round(rotation / 90);
  const [top, left] = [0, 3].map((edge) => edges[(edge + 4 - turns) % 4]);
  const [across, down, shape] = turns % 2 ? [height, width, 1 / pixelShape] : [width, height, pixelShape];
  return [
    `crop='min(iw,${across})':'min(ih,${down})':${left}:${top}:exact=1`,
    `setsar=${shape.toFixed(6)}:max=10000`,
  ];
}
