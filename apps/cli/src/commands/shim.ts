import { join, resolve } from "node:path";
import { expandHome } from "@ffleet/settings";
import { usageError } from "../exit.ts";
import { program } from "../program.ts";
import { tell } from "../terminal/output.ts";

program
  .command("shim")
  .description("write an ffmpeg and an ffprobe that send an unchanged program's commands to the fleet")
  .argument("<folder>", "where to write them; put it first on that program's PATH")
  .run(async ({ args: [given], settings, output }) => {
    if (!given) throw usageError('expected a folder, got ""');
    const { installShim } = await import("@ffleet/shim");
    const entry = join(import.meta.dirname, "shim.cjs");
    const { scripts, problem } = await installShim(resolve(expandHome(given)), entry, settings);
    for (const script of scripts)
      output.print(
        script,
        `wrote ${script.path}${script.local ? `, which stands in for ${script.local}` : ""}`,
      );
    if (problem) tell(`A command that cannot run on the fleet will fail here: ${problem}`);
    tell("Put that folder first on your program's PATH. Workers need --commands sandboxed.");
  });
