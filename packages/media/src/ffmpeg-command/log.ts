import { type Damage, noteDamage } from "../verify/damage.ts";
import { namesMissingFile } from "./failures.ts";
import { valuesOf } from "./flags.ts";
import type { CommandPlan } from "./plan.ts";

const toSeconds = (time: string) => time.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);

/** Reads the stderr of a command. An operator's has its levels marked, and a job's own is as the job has asked. */
export class CommandLog {
  readonly damage: Damage = { errors: 0, lostPackets: {} };
  /** The first line that tells of a file that could not be opened. */
  missing: string | undefined;
  readonly #plan: CommandPlan;
  #inputSeconds: number | undefined;

  constructor(plan: CommandPlan) {
    this.#plan = plan;
    this.#inputSeconds = plan.source.facts.seconds;
  }

  /** How long the output will probably be. */
  get seconds(): number | undefined {
    const asked = toSeconds(valuesOf(this.#plan.command.args, /^-(t|to)$/).at(-1) ?? "");
    return asked > 0 ? asked : this.#inputSeconds;
  }

  add(line: string): void {
    if (this.#plan.command.operator) return noteDamage(this.damage, line);
    const [, duration] = /^ {2}Duration: ([\d:.]+)/.exec(line) ?? [];
    if (duration) this.#inputSeconds = Math.max(this.#inputSeconds ?? 0, toSeconds(duration));
    // Indented lines quote tags, which may say anything.
    if (line.startsWith(" ")) return;
    if (this.#isUndeclared(line)) this.missing ??= line;
    // From version 7 on, the file is named only after the cause.
    if (this.missing && /^Error opening \w+ file /.test(line)) this.missing = line;
    if (
      /partial file|ended prematurely|error while decoding|corrupt (input|decoded)|Packet corrupt/i.test(line)
    )
      this.damage.errors++;
  }

  #isUndeclared(line: string): boolean {
    // `-hwaccel auto` looks for devices, and does without. A filter says the same of a file that it cannot parse.
    const unparsed = /Unable to open (\S+)$/.exec(line)?.[1] ?? "";
    const isOther = /AVHWDeviceContext|Fontconfig/.test(line) || Object.hasOwn(this.#plan.reads, unparsed);
    return !isOther && namesMissingFile(line);
  }
}
