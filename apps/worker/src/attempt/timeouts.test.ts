import { EventEmitter } from "node:events";
import { expect, test, vi } from "vitest";
import { unlessStuck } from "./timeouts.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: async (_ms, value) => value }));

test("work that hangs is left behind once its slot is stopped, and not before", async () => {
  const slot = Object.assign(new EventEmitter(), { tools: {} });
  expect(await unlessStuck(Promise.resolve("done"), slot)).toBe("done");

  const hung = unlessStuck(new Promise(() => {}), slot);
  slot.tools.stopReason = new Error("cancelled");
  slot.emit("change");
  await expect(hung).rejects.toThrow("cancelled");
});
