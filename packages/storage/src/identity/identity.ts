import { hostname } from "node:os";
import { messageOf, type Root } from "@ffleet/job";
import { sha256 } from "../contents.ts";
import { awaitsMount, describeRoot, holdsAny } from "./describe.ts";
import { type Recognition, recognise, recordsThatBind } from "./recognise.ts";
import {
  type RootDescription,
  type RootMemory,
  type RootRecord,
  type StoredRecord,
  storedRecord,
} from "./records.ts";

/** How often a host renews its record, and so how old the files that it names may be. */
const renewMs = 30_000;

/** The hosts whose files are looked for, besides this one's own. */
const maxHosts = 4;

const faults = {
  unmounted: "is not mounted",
  "other storage": "is not the storage that the fleet has used there before; is its disk mounted?",
};

/** Tells whether a root's folder is still the storage that this host, and the fleet, have worked on. */
export class RootIdentity {
  /** Without one, the root is only compared with what this process has seen. */
  memory: RootMemory | undefined;
  readonly #root: Root;
  #recalled: RootRecord[] | undefined;
  /** Outlasts a Redis that restarts empty. */
  #own: StoredRecord | undefined;
  #confirmed: { folder: string; until: number } | undefined;
  #written = { text: "", until: 0 };

  constructor(root: Root) {
    this.#root = root;
  }

  /** What is wrong with the folder at `path`, in words that follow its name. `folder` changes when it is replaced. */
  async check(path: string, folder: string): Promise<string | undefined> {
    if (this.#confirmed?.folder === folder && performance.now() < this.#confirmed.until) return undefined;
    this.#confirmed = undefined;
    const here = await describeRoot(path, this.#root.path);
    try {
      this.#recalled = await this.#recall();
    } catch (error) {
      if (!this.#recalled)
        return `cannot be checked against the fleet's record of it yet: ${messageOf(error)}`;
    }
    const records = recordsThatBind(here, this.#root.name !== undefined, this.#withOwn(this.#recalled, here));
    const own = records.find(({ seat }) => seat === here.seat);
    const knownFiles = [own, ...records.slice(0, maxHosts)].flatMap((record) => record?.files ?? []);
    const recognition = recognise({
      here,
      records,
      holdsKnownFile: await holdsAny(path, knownFiles),
      awaitsMount: this.memory !== undefined && awaitsMount(path),
    });
    if (recognition !== "known") return this.#refuse(recognition, here);

    const hasFiles = here.files.length > 0;
    const isProven = hasFiles || here.kind !== "folder" || (own?.place === here.place && own.isProven);
    const record = { ...here, isProven };
    this.#own = record;
    await this.#write(record, () => this.memory?.remember(this.#root, here.seat, record));
    // An empty root is looked at each time, as its first file, here or on another host, may change the verdict.
    if (hasFiles) this.#confirmed = { folder, until: performance.now() + renewMs };
    return undefined;
  }

  async #recall(): Promise<RootRecord[]> {
    return ((await this.memory?.recall(this.#root)) ?? []).flatMap(({ record, ageMs }) => {
      const { data } = storedRecord.safeParse(record);
      return data ? { ...data, isLive: ageMs < 3 * renewMs } : [];
    });
  }

  #withOwn(records: RootRecord[], here: RootDescription): RootRecord[] {
    const isLost = !records.some(({ seat }) => seat === here.seat);
    return this.#own && isLost ? [...records, { ...this.#own, isLive: false }] : records;
  }

  async #refuse(recognition: Exclude<Recognition, "known">, here: RootDescription): Promise<string> {
    const { memory } = this;
    if (!memory) return faults[recognition];
    const code = sha256(JSON.stringify([this.#root.name, here.seat, here.place, here.created])).slice(0, 8);
    await this.#write(code, () => memory.propose(this.#root, here.seat, { ...here, isProven: true }, code));
    return `${faults[recognition]} (if the storage that ${hostname()} has there now is the right one, run \`ffleet accept-root ${code}\`)`;
  }

  /** Writes what is new, or is due again. A Redis that is away or full does not make the root sick. */
  async #write(content: unknown, write: () => Promise<void> | undefined): Promise<void> {
    const text = JSON.stringify(content);
    if (text === this.#written.text && performance.now() < this.#written.until) return;
    await write()?.then(
      () => (this.#written = { text, until: performance.now() + renewMs }),
      () => {},
    );
  }
}
