import type { ThumbnailPlan } from "../plan/plan.ts";
import { videoStreams } from "../probe/facts.ts";
import { parseFacts } from "../probe/parse.ts";
import { thumbnailFormats } from "../thumbnail/formats.ts";
import type { Look } from "./check.ts";
import { fileStream } from "./made.ts";

/**
 * What a thumbnail should be, and the looks that show whether it is. It is opened as its format and no other, and one
 * row and one column of it are as long as it is wide and high. So it needs no ffprobe.
 */
export function expectedThumbnail({ format, video, output }: ThumbnailPlan) {
  const [{ width, height }] = video.renditions;
  const colours = format === "jpg" ? { pix_fmt: "yuvj420p", color_space: "bt470bg" } : { pix_fmt: "rgba" };
  const facts = parseFacts({
    format: { format_name: thumbnailFormats[format].container },
    streams: [{ index: 0, codec_type: "video", width, height, ...colours }],
  });
  const pictures = videoStreams(facts).map((stream) => fileStream({ path: output.name, facts }, stream));
  const lines = [
    { crop: "iw:1", due: width, way: "wide" },
    { crop: "1:ih", due: height, way: "high" },
  ];
  const looks = pictures.flatMap((made) =>
    lines.map(
      ({ crop, due, way }): Look => ({
        made,
        stretch: { from: 0, to: 0 },
        filters: [`crop=${crop}:exact=1`, "format=gray"],
        judge: ([line]) =>
          line?.bytes.length === due
            ? undefined
            : `the picture came out ${line?.bytes.length ?? 0} pixels ${way}, not ${due}`,
      }),
    ),
  );
  return { facts, made: { video: pictures, audio: [], looks } };
}
