import { messageOf, type Root } from "@ffleet/job";
import type { Watch } from "../backend.ts";
import { showRoot } from "../roots.ts";
import type { Origin } from "./origin.ts";
import type { Scratch } from "./scratch.ts";

/** Requests cost money, so a server that is well is asked seldom. */
const trustMs = 30_000;

export class RemoteWatch implements Watch {
  readonly root: Root;
  readonly label: string;
  readonly disk: string;
  readonly #ping: () => Promise<void>;
  readonly #scratch: Scratch;
  #trustedUntil = 0;

  constructor(root: Root, origin: Origin, scratch: Scratch) {
    this.root = root;
    this.label = showRoot(root);
    this.disk = scratch.disk;
    this.#ping = () => origin.ping(root.path);
    this.#scratch = scratch;
  }

  doubt(): void {
    this.#trustedUntil = 0;
  }

  async check(): Promise<string | undefined> {
    await this.#scratch.sweep();
    const problem = await this.#scratch.problem();
    if (problem || performance.now() < this.#trustedUntil) return problem;
    // Before the answer, so that it does not undo a doubt that came meanwhile.
    this.#trustedUntil = performance.now() + trustMs;
    try {
      await this.#ping();
      return undefined;
    } catch (error) {
      this.doubt();
      return `root ${this.label} cannot be used: ${messageOf(error)}`;
    }
  }
}
