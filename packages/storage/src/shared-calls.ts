import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Makes one call for all who ask about a path in one turn of the event loop, as a batch of clips does about its folder.
 * Each call into the file system is a trip to another thread. This one starts after they have all asked, so its answer
 * is as fresh as one of their own, and it waits for no earlier call, which may hang.
 */
export function shared<T>(call: (path: string) => Promise<T>): (path: string) => Promise<T> {
  const due = new Map<string, Promise<T>>();
  async function start(path: string): Promise<T> {
    await nextTurn();
    due.delete(path);
    return call(path);
  }
  return (path) => {
    const answer = due.get(path) ?? start(path);
    due.set(path, answer);
    return answer;
  };
}
