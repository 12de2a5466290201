import { mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { RecordStore } from "./record-store.ts";

test("callers read only the records that have changed, once between them, and miss no change", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "ff-records-"));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const [store, other] = [new RecordStore<{ n: number }>(folder), new RecordStore<{ n: number }>(folder)];
  const write = (key: string, n: number) => other.write(key, { n });
  for (let n = 0; n < 50; n++) await write(`r${n}`, n);
  for (const name of [...readdirSync(folder), "."]) utimesSync(join(folder, name), 1, 1);
  const before = await store.all();

  const read = vi.spyOn(store, "read");
  await Promise.all([write("new", 50), write("r1", 51), other.remove("r2")]);
  const answers = await Promise.all(Array.from({ length: 8 }, () => store.all()));
  expect(read.mock.calls.flat().sort()).toEqual(["new", "r1"]);
  expect(new Set(answers).size).toBe(1);
  const after = await store.all();
  expect(after).toBe(answers[0]);
  expect(after.filter((value) => !before.includes(value))).toEqual([{ n: 50 }, { n: 51 }]);
  expect(after).toHaveLength(50);

  for (let n = 60; n < 70; n++) {
    const underWay = store.all();
    await write("r1", n);
    expect(await store.all()).toContainEqual({ n });
    await underWay;
  }
});
