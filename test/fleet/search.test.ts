import { matchesSearch } from "@ffleet/job";
import { listIds, purge, requestCancel } from "@ffleet/queue";
import { afterAll, beforeAll, expect, test } from "vitest";
import { badInput, openQueue } from "../support/queue.ts";
import { Rig } from "../support/rig.ts";

const rig = new Rig();
let queue;
let ids;
let all;

beforeAll(async () => {
  await rig.redis.start();
  queue = openQueue(rig);
  // More than one script reads.
  ids = await queue.addMany(1700, (n) => ({
    input: `/raw/${n % 400 === 1 ? "Été [1]" : "ep"}-${n}.wav`,
    priority: n % 3 ? "normal" : "low",
    tenant: n > 1600 ? "late" : "early",
    groups: n % 2 ? ["odd"] : [],
  }));
  await requestCancel(queue.store, ids.slice(200, 450));
  all = await rig.fleet.jobs();
});
afterAll(() => rig.close());

test.for([
  [{ search: "EP-222.wav" }, 1],
  [{ search: "éTÉ [" }, 5],
  [{ search: "été", state: "waiting", group: "odd" }, 4],
  [{ search: "ep-16", priority: "low" }, 36],
  [{ search: ".wav", tenant: "late" }, 99],
  [{ search: ".wav", state: "cancelled" }, 250],
  [{ search: "b" }, 0],
  [{ search: ".wav", tenant: "nobody" }, 0],
  [{ search: " ", group: "odd" }, 850],
])("%j finds %i jobs, in either order", async ([filter, count]) => {
  const { search, group, ...fields } = filter;
  const expected = all
    .filter((job) => matchesSearch(job, search) && (!group || job.groups.includes(group)))
    .filter((job) => Object.entries(fields).every(([name, value]) => job[name] === value))
    .map(({ id }) => id);
  expect(expected).toHaveLength(count);
  expect((await rig.fleet.jobs(filter)).map(({ id }) => id)).toEqual(expected);

  const newestFirst = [];
  const listing = { ...filter, states: filter.state && [filter.state], isNewestFirst: true };
  for await (const page of listIds(queue.store, listing)) newestFirst.push(...page.map(({ id }) => id));
  expect(newestFirst).toEqual(expected.toReversed());
});

test("a search is continued by its cursor, and the command finds a job by its id", async () => {
  const found = rig.fleet.jobs({ search: "été" });
  const first = await found.page({ limit: 3 });
  const rest = await found.page({ cursor: first.nextCursor });
  expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(ids.filter((_, n) => n % 400 === 1));

  const { stdout } = await rig.cli(["jobs", "--search", ids[1650], "--json"]);
  expect(JSON.parse(stdout).input).toBe("/raw/ep-1650.wav");
});

test("a job's names are forgotten with it", async () => {
  const id = await queue.add({ input: "/gone.wav", priority: "urgent" });
  await (await queue.lease()).fail(badInput);
  expect(await rig.fleet.jobs({ search: "gone" })).toMatchObject([{ id, state: "failed" }]);
  await purge(queue.store, [id]);
  expect(await rig.fleet.jobs({ search: "gone" })).toEqual([]);
  expect(await rig.redis.command("zcard", queue.store.key("names"))).toBe(ids.length);
});
