import { expect, test, vi } from "vitest";
import { unlessStuck } from "./timeouts.ts";

test("work that hangs is left behind once its slot is stopped, and not before", async () => {
  vi.useFakeTimers();
  const stopping = new AbortController();
  const slot = { stopped: stopping.signal };
  expect(await unlessStuck(Promise.resolve("done"), slot)).toBe("done");

  const onEnd = vi.fn();
  unlessStuck(new Promise(() => {}), slot).catch(onEnd);
  await vi.runAllTimersAsync();
  expect(onEnd).not.toHaveBeenCalled();

  stopping.abort(new Error("cancelled"));
  await vi.runAllTimersAsync();
  expect(onEnd).toHaveBeenCalledWith(new Error("cancelled"));
});
