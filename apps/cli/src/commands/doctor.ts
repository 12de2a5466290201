import type { Command } from "commander";
import { exitCodes } from "../exit.ts";
import { act } from "../invocation.ts";
import { pad } from "../terminal/text.ts";
import { withWorkerFlags } from "./worker.ts";

export function addDoctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("check this machine and its fleet for problems, and suggest fixes");
  act(withWorkerFlags(command), async ({ settings, output }) => {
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
}
