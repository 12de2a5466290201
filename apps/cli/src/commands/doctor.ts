import { exitCodes } from "../exit.ts";
import { program } from "../program.ts";
import { workerFlags } from "../setting-flags.ts";
import { pad } from "../terminal/text.ts";

program
  .command("doctor")
  .description("check this machine and its fleet for problems, and suggest fixes")
  .with(workerFlags)
  .run(async ({ settings, output }) => {
    const { examine } = await import("../doctor/examine.ts");
    const { findings, isUnreachable } = await examine(settings);
    const width = Math.max(...findings.map(({ check }) => check.length));
    const row = (status: string, check: string, text: string) =>
      `${pad(status, 7)}  ${pad(check, width)}  ${text}`;
    for (const finding of findings) {
      const fix = finding.status === "ok" ? [] : [row("", "", `fix: ${finding.fix}`)];
      output.print(finding, [row(finding.status, finding.check, finding.message), ...fix]);
    }
    if (isUnreachable) return exitCodes.redisUnreachable;
    return findings.some(({ status }) => status === "error") ? exitCodes.usage : exitCodes.done;
  });
