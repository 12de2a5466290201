import { onTestFinished, type TestContext } from "vitest";
import { Bucket } from "../support/bucket.ts";
import { useProgram } from "../support/programs.ts";

/** A bucket for one test, in a store that lasts for the whole run. */
export async function useBucket(context: TestContext) {
  for (const program of ["ceph-mon", "ceph-osd", "radosgw"]) useProgram(program, context);
  const answer = await fetch(process.env.TEST_CEPH);
  if (!answer.ok) throw new Error(`Ceph did not start: ${await answer.text()}`);
  const bucket = await new Bucket(await answer.text()).open();
  onTestFinished(() => bucket.close());
  return bucket;
}
