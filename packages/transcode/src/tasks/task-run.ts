import { type Damage, noteDamage } from "@ffleet/media";
import type { EncodeOptions } from "../encode/pass.ts";

export interface TaskOptions extends EncodeOptions {
  /** Takes finished files out of the folder. */
  keep?: (names: string[]) => Promise<void>;
  /** Resolves when it is time to look for finished segments again, and with true if the rest are no longer wanted. */
  look?: () => Promise<boolean>;
}

/** What a decoder says on its way from a seek to the first frame is no damage, or is an earlier chunk's. */
export class TaskDamage {
  noted: Damage = { errors: 0, lostPackets: {} };
  #isInside: boolean;

  constructor(beginsAtStart: boolean) {
    this.#isInside = beginsAtStart;
  }

  add(line: string): void {
    this.#isInside ||= line.includes("[info] Output #");
    if (this.#isInside) noteDamage(this.noted, line);
  }
}
