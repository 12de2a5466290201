import { createHash, randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Fleet } from "@ffleet/sdk";
import { Bucket } from "../../support/bucket.ts";
import { startCeph } from "../../support/ceph.ts";
import { startCutter } from "../../support/cutter.ts";
import { inspect } from "../../support/processes.ts";
import { startServer, token } from "../../support/server.ts";

const bytes = 2 * 2 ** 30;

function* contents() {
  const block = randomBytes(2 ** 20);
  for (let n = 0; n < bytes / block.length; n++) yield Buffer.concat([randomBytes(8), block.subarray(8)]);
}

async function hash(chunks) {
  const sum = createHash("sha256");
  for await (const chunk of chunks) sum.update(chunk);
  return sum.digest("hex");
}

/** A 2 GB upload that is cut three times, and read back by a link. Needs Ceph, 4 GB of disk and 3 GB of memory. */
export default async function upload(rig) {
  const path = join(rig.folder, "large.bin");
  await writeFile(path, contents());
  const [wanted, ceph] = await Promise.all([hash(createReadStream(path)), startCeph(), rig.redis.start()]);
  rig.defer(ceph.stop);
  const bucket = await new Bucket(ceph.endpoint).open();
  rig.defer(() => bucket.close());

  const findings = [];
  for (const [kind, root] of Object.entries({ folder: rig.root, bucket: bucket.url() })) {
    const { url, pid } = await startServer(rig, { ...bucket.env, FFLEET_ROOTS: `media=${root}` });
    const cutter = await startCutter(rig, url, [0.2 * bytes, 0.55 * bytes, 0.9 * bytes]);
    const fleet = new Fleet({ url: cutter.url, token });
    rig.defer(() => fleet.close());
    await fleet.upload(path, "media://large.bin");
    const [sent, { cpuSeconds, peakRssBytes }] = [cutter.bytes, inspect(pid)];
    const isIntact = (await hash((await fetch(await fleet.link("media://large.bin"))).body)) === wanted;
    findings.push(
      { what: `to a ${kind}: cuts`, value: cutter.cuts, atLeast: 3 },
      { what: "arrived intact", value: Number(isIntact), atLeast: 1 },
      { what: "MB sent again", value: (sent - bytes) / 2 ** 20, atMost: 64 },
      {
        what: "peak MB of the server",
        value: peakRssBytes / 2 ** 20,
        atMost: 200,
        detail: `${cpuSeconds} CPU-s`,
      },
      { what: "and after the download", value: inspect(pid).peakRssBytes / 2 ** 20, atMost: 200 },
    );
  }
  return findings;
}
