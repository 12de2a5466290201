import { type JobSpec, newerFieldsOf } from "@ffleet/job";

/*
 * A job's needs keep it from a worker of 0.2.0 only while a newer one is known. Otherwise that worker takes the job in
 * order to fail it, and would run it without the fields that it does not know. It does refuse an unknown option, so a
 * job with such fields is stored with this one.
 */
const marker = "needsNewerWorker";

type Options = JobSpec["options"];

function withOptions(spec: JobSpec, change: (options: Options) => Options): JobSpec {
  if (newerFieldsOf(spec).length === 0) return spec;
  const outputs = Object.entries(spec.outputs ?? {}).map(([name, output]) => [
    name,
    { ...output, options: change(output.options) },
  ]);
  return { ...spec, options: change(spec.options), outputs: spec.outputs && Object.fromEntries(outputs) };
}

/** The data of a job's entry. */
export function toData(id: string, spec: JobSpec): string {
  return JSON.stringify({ id, spec: withOptions(spec, (options) => ({ ...options, [marker]: true })) });
}

export function specIn(data: string): JobSpec {
  return withOptions(JSON.parse(data).spec, (options) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => name !== marker)),
  );
}
