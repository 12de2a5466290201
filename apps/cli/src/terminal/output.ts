import { once } from "node:events";
import { plain } from "./text.ts";

/** Data goes to stdout, as JSON Lines or for a person. Everything else goes to stderr. */
export class Output {
  readonly isJson: boolean;

  constructor(isJson: boolean) {
    this.isJson = isJson;
  }

  /** One record: `value` with `--json`, and otherwise `lines`. */
  print(value: object, lines: string | string[]): void {
    // JSON.stringify leaves the C1 controls as they are, and a terminal may obey those too.
    const shown = this.isJson ? [JSON.stringify(value)] : [lines].flat();
    process.stdout.write(shown.map((line) => `${plain(line)}\n`).join(""));
  }

  /** Waits for a slow reader, so that a long list does not pile up in memory. */
  async drained(): Promise<void> {
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }

  /** Records whose lines were laid out together, with a heading above them and perhaps notes below. */
  printTable(values: object[], lines: string[]): void {
    if (this.isJson) for (const value of values) this.print(value, []);
    else if (values.length > 0) this.print({}, lines);
  }
}

export function tell(...lines: string[]): void {
  process.stderr.write(lines.map((line) => `${plain(line)}\n`).join(""));
}
