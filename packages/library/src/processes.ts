import type { Installation } from "@ffleet/ffmpeg";
import type { Settings } from "@ffleet/settings";
import pLimit from "p-limit";

/** Runs a step, which has one process at a time, when its turn comes. */
type Line = <T>(step: () => Promise<T>) => Promise<T>;

export type Turn = "brief" | "long" | "poster";

/** The media tools that a library runs for its viewers, outside any worker's budget. */
export class Processes {
  readonly #settings: Settings;
  #installation: Promise<Installation> | undefined;
  readonly #all = pLimit(4);
  readonly #long = pLimit(2);

  /** For a probe, or a piece of a few seconds. */
  readonly brief: Line = this.#all;

  /** For a read through a whole file. These leave room for the pieces of those who are already watching. */
  readonly long: Line = (step) => this.#long(() => this.#all(step));

  /** Apart from the others, so that a page of posters holds up no viewer. */
  readonly poster: Line = pLimit(1);

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** No ffmpeg code is loaded or started before this is called. */
  find(): Promise<Installation> {
    this.#installation ??= import("./catalog/assess.ts")
      .then(({ findProber }) => findProber(this.#settings))
      .catch((error: unknown) => {
        this.#installation = undefined;
        throw error;
      });
    return this.#installation;
  }
}
