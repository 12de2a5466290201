import { expect, test } from "vitest";
import { encoding, reach } from "../support/rig.ts";
import { startServer } from "../support/server.ts";
import { useFleet } from "../support/use-rig.ts";

test("a drained worker finishes what it has, however long that takes, takes no more, and exits with 0", async () => {
  const rig = await useFleet();
  const worker = await rig.worker({ FFLEET_SHUTDOWN_GRACE: "0" });
  const [first, second] = [await rig.fleet.add(rig.paced(3)), await rig.fleet.add(rig.quick())];
  await reach(first, encoding);
  expect(await rig.cli(["drain", worker.name, "--wait"])).toMatchObject({ exitCode: 0 });
  expect([(await first.status()).state, (await second.status()).state]).toEqual(["succeeded", "waiting"]);
  expect((await worker.ended()).exitCode).toBe(0);
  await expect(rig.fleet.drain(worker.name)).rejects.toThrow("unknown worker");

  const successor = await rig.worker({ FFLEET_WORKER_NAME: worker.name, FFLEET_EXIT_WHEN_IDLE: "1s" });
  await second.wait();
  expect((await successor.ended()).exitCode).toBe(0);
});

test("outside its hours a worker runs only urgent jobs, and suspends one that is lowered", async () => {
  const rig = await useFleet();
  const hour = new Date().getHours();
  await rig.worker({ FFLEET_HOURS: `${(hour + 3) % 24}:00-${(hour + 4) % 24}:00` });
  const job = await rig.fleet.add(rig.paced(300));
  expect((await job.status()).waitingReason).toBe("every ready worker is outside its FFLEET_HOURS");
  await job.promote("urgent");
  await reach(job, encoding);
  await job.promote("normal");
  await reach(job, "suspended");

  await rig.fleet.drain((await rig.fleet.workers())[0].name, { wait: true });
  expect(await job.status()).toMatchObject({ state: "waiting", attempts: 0 });
});

test("a tenant is set, paused, filtered and billed from the command line and over HTTP", async () => {
  const rig = await useFleet();
  const [server] = await Promise.all([startServer(rig), rig.worker()]);
  const [set] = await Promise.all([
    rig.cli(["tenants", "set", "acme", "--weight", "2.5", "--max-cores", "4", "--json"]),
    rig.cli(["add", rig.tone("a.wav", 2), "--preset", "audio", "--out", "out", "--tenant", "acme", "--wait"]),
    rig.fleet.add(rig.quick()).then((job) => job.wait()),
  ]);
  expect(set.records).toMatchObject([{ name: "acme", weight: 2.5, maxCores: 4 }]);

  const running = await rig.fleet.add(rig.paced(300, { tenant: "acme" }));
  await reach(running, encoding);
  await rig.cli(["pause", "--tenant", "acme", "--now"]);
  await reach(running, "suspended");
  const [jobs, table] = await Promise.all([
    rig.cli(["jobs", "--tenant", "acme", "--json"]),
    rig.cli(["tenants"]),
  ]);
  expect(jobs.records.map(({ state }) => state)).toEqual(["succeeded", "suspended"]);
  expect(table.stdout).toMatch(/^acme +\d{4}-\d\d-\d\d +[\d.]+ CPU s, 2\.\d s of media/m);

  expect((await server.post("/v1/tenants/acme", { maxCores: null })).body).not.toHaveProperty("maxCores");
  expect((await server.post("/v1/tenants/acme", { weight: 0 })).status).toBe(400);
  expect((await server.get("/v1/tenants")).body.items).toMatchObject([
    { name: "acme", suspended: 1, usage: [{ inputBytes: 32_044 }] },
    { name: "default" },
  ]);
});
