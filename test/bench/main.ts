// npm run bench -- [row...]. Each file in rows/ is a row, and all are run unless some are named.
import { readdirSync } from "node:fs";
import { arch, cpus } from "node:os";
import { findInstallation } from "@ffleet/ffmpeg";
import { cores } from "../support/machine.ts";
import { Rig } from "../support/rig.ts";
import type { Finding } from "./measure.ts";

const known = readdirSync(new URL("rows", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`unknown row ${unknown}; expected one of ${known.join(", ")}`);

const { version } = await findInstallation();
console.log(`${cores} cores (${arch()}, ${cpus()[0]?.model}), ffmpeg ${version}, Node ${process.version}`);

for (const name of names) {
  const rig = new Rig();
  try {
    console.log(`\n${name}`);
    const findings: Finding[] = await (await import(`./rows/${name}.ts`)).default(rig);
    for (const { what, value, atMost, atLeast, detail } of findings) {
      const holds = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
      const bounds = [
        atLeast !== undefined && `at least ${atLeast}`,
        atMost !== undefined && `at most ${atMost}`,
      ];
      const target = bounds.filter(Boolean).join(" and ");
      const verdict = target ? ` (${target}: ${holds ? "holds" : "MISSED"})` : "";
      console.log(`  ${what}: ${Number(value.toPrecision(3))}${verdict}${detail ? `\n      ${detail}` : ""}`);
      if (target && !holds) process.exitCode = 1;
    }
  } finally {
    await rig.close();
  }
}
