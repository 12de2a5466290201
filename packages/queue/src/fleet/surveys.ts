import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../store.ts";

const repeatMs = 200;

/** Asks the workers a question until those named have answered or the timeout has passed. Returns answers by name. */
export async function survey<Answer>(
  store: Store,
  question: object,
  workers: string[],
  timeoutMs: number,
): Promise<Map<string, Answer>> {
  const id = randomUUID();
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    store.announce("surveys", JSON.stringify({ id, question }));
    await sleep(repeatMs);
    const answers = await store.call((client) => client.hgetall(store.key(`survey:${id}`)));
    if (workers.every((name) => Object.hasOwn(answers, name)) || performance.now() > deadline) {
      return new Map(Object.entries(answers).map(([name, json]) => [name, JSON.parse(json)]));
    }
  }
}

/** Answers until the store closes. A question may come more than once, and one that fails gets no answer. */
export function answerSurveys(
  store: Store,
  worker: string,
  answer: (question: unknown) => Promise<object>,
): void {
  let isBusy = false;
  async function onMessage(message: string): Promise<void> {
    // Repeats must not pile up behind a hung mount.
    if (isBusy) return;
    isBusy = true;
    try {
      const { id, question } = JSON.parse(message);
      const key = store.key(`survey:${id}`);
      await store.write(["HSET", key, worker, JSON.stringify(await answer(question))], ["EXPIRE", key, 60]);
    } finally {
      isBusy = false;
    }
  }
  store.listen("surveys", (message) => void onMessage(message).catch(() => {}));
}
