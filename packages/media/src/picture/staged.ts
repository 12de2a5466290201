import { openSource, quietLog, threadArguments } from "../command/input.ts";
import type { Size, Source, StagedFile } from "../plan/plan.ts";
import type { VideoStream } from "../probe/facts.ts";
import { pictureConversion } from "./memory.ts";
import { pictureSource } from "./tiles.ts";

/**
 * A PNG that `filters` make of a picture. Outputs share folders, and checkpoints are known by their arguments, so its
 * name must tell all that is in it.
 */
export function stagedPicture(
  { name, what, source }: { name: string; what: string; source: Source },
  picture: VideoStream,
  size: Size,
  filters: string[],
): StagedFile {
  const command = [
    ["-y", ...quietLog, ...threadArguments(1), ...openSource(source)],
    ["-filter_complex", pictureSource(picture) + filters.join(","), "-frames:v", "1", "-threads", "1"],
    ["-c:v", "png", "-compression_level", "1", "-f", "image2", "-update", "1", name],
  ].flat();
  return { name, what, command, memory: pictureConversion(picture, size, filters) };
}
