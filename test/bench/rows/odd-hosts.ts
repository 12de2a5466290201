import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ffmpegWithout } from "../../support/odd-hosts.ts";
import { Rig } from "../../support/rig.ts";

const folder = (rig: Rig, name: string) => mkdirSync(join(rig.folder, name), { recursive: true });

const oddities = {
  "with other roots": (rig) => ({ FFLEET_ROOTS: folder(rig, "other") }),
  "without the preset": () => ({ FFLEET_PRESETS: "" }),
  "without libx264": (rig) => ffmpegWithout(rig, "libx264"),
  "on an empty mount point": (rig) => ({ FFLEET_ROOTS: `media=${folder(rig, "mnt")}` }),
};

async function besideOddHost(name: string) {
  const rig = new Rig();
  try {
    await rig.redis.start();
    await rig.video("v.mkv", 0.4, "160x120");
    rig.tone("a.wav", 0.2);
    const roots = { FFLEET_ROOTS: `media=${rig.root}` };
    await rig.worker(roots);
    await rig.worker({ ...roots, ...oddities[name](rig) });
    const request = (n) =>
      name === "without the preset"
        ? { input: "media://a.wav", output: `media://out/${n}.wav`, preset: "paced" }
        : { input: "media://v.mkv", output: `media://out/${n}.mp4`, preset: "web" };
    await rig.fleet.addMany(Array.from({ length: 40 }, (_, n) => ({ ...request(n), groups: ["g"] })));
    const jobs = await rig.fleet.group("g").wait();
    const dead = jobs.filter(({ state }) => state !== "succeeded").length;
    const wasted = jobs.reduce((sum, { attempts }) => sum + attempts - 1, 0);
    return {
      what: `dead letters and attempts lost among 40 jobs, beside a worker ${name}`,
      value: dead + wasted,
      atMost: 0,
    };
  } finally {
    await rig.close();
  }
}

/** Adding a host that differs must never make things worse. */
export default async function oddHosts() {
  const findings = [];
  for (const name of Object.keys(oddities)) findings.push(await besideOddHost(name));
  return findings;
}
