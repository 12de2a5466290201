import { FleetError, type JobSpec, locationsRead, outputsOf } from "@ffleet/job";
import { isAtOrIn, type Storage, wouldReplace } from "@ffleet/storage";

/**
 * Refuses a job with an output that would replace a file which the job reads, or that lies at or inside another
 * output. A producer sees only how locations are spelt, so only a host can tell.
 */
export async function assertApart(storage: Storage, spec: JobSpec): Promise<void> {
  const resolve = (location: string, use: "read" | "write") =>
    storage.of(location, spec.folders).resolve(location, use);
  const [inputs, outputs] = await Promise.all([
    Promise.all(locationsRead(spec).map(async (input) => ({ input, place: await resolve(input, "read") }))),
    Promise.all(outputsOf(spec).map(async (one) => ({ ...one, place: await resolve(one.output, "write") }))),
  ]);
  for (const { name, output, place } of outputs) {
    const refusal = (why: string) =>
      new FleetError("OUTPUT_EXISTS", `${spec.outputs ? `${name}: ` : ""}${output} ${why}`);
    const read = inputs.find((input) => wouldReplace(place, input.place));
    if (read)
      throw refusal(`would replace what the job reads as ${read.input}, and an input is never replaced`);
    const other = outputs.find((other) => other.name !== name && isAtOrIn(place, other.place));
    if (other)
      throw refusal(
        `is at or inside ${other.output}, the output ${other.name}; give each a location of its own`,
      );
  }
}
