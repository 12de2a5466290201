import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../support/ports.ts";
import { clientOf, startReceiver, startServer, token } from "../support/server.ts";
import { until } from "../support/until.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const own = { FFLEET_REDIS_URL: undefined, FFLEET_CORES: "1" };
const kept = (rig, name) => readFileSync(join(rig.env.FFLEET_DATA, name), "utf8").trim();

async function up(rig, args = [], env = {}) {
  const command = rig.start(["up", ...args], { ...own, ...env });
  await Promise.race([command.logged("worker started"), command.ended()]);
  return clientOf(command, kept(rig, "token"));
}

function stop(command) {
  command.signal("SIGTERM");
  return command.ended();
}

test("up makes a token, keeps it and prints a link; a job goes from HTTP to a signed webhook", async () => {
  const rig = useRig();
  const receiver = await startReceiver(rig);
  const first = await up(rig, [], receiver.env);
  const made = kept(rig, "token");
  const { body } = await first.post("/v1/jobs", rig.quick());
  expect((await receiver.accepted(body.id, "job.succeeded")).data.result.action).toBe("transcode");
  expect(await (await first.send("/metrics")).text()).toMatch(
    /^ffleet_job_succeeded_total{preset="audio"} 1$/m,
  );
  // A command that is given no URL finds this server.
  const link = await rig.cli(["link", body.output], own);
  expect((await fetch(link.stdout.trim())).headers.get("content-type")).toBe("audio/mp4");

  const { exitCode, stdout, stderr } = await stop(first);
  expect(exitCode).toBe(0);
  expect(stderr).toContain(`${first.url}/?token=${made}`);
  expect(stdout).not.toContain(made);
  expect(statSync(join(rig.env.FFLEET_DATA, "token")).mode & 0o077).toBe(0);
  expect((await (await up(rig)).get(`/v1/jobs/${body.id}`)).body.state).toBe("succeeded");
  expect(kept(rig, "token")).toBe(made);
});

test("a second worker joins a shared fleet with the printed command, and nobody without the password", async () => {
  const rig = useRig();
  const address = `127.0.0.1:${await freePort()}`;
  const { stderr } = await stop(await up(rig, ["--share", address]));
  expect(stderr).not.toContain(kept(rig, "redis-password"));
  const command = /ffleet (worker .*)/.exec(stderr)[1].replace("PASSWORD", kept(rig, "redis-password"));

  const fleet = await up(rig, ["--share", address, "--name", "first"]);
  rig.start(command.split(" "), {
    ...own,
    FFLEET_DATA: join(rig.folder, "elsewhere"),
    FFLEET_WORKER_NAME: "second",
  });
  await until(async () => (await fleet.get("/v1/workers")).body.items.length === 2);
  await fleet.post("/v1/pause", { worker: "first" });
  const added = await rig.cli(
    ["add", rig.tone("a.wav"), "--preset", "audio", "--out", "out", "--wait", "--json"],
    own,
  );
  expect(added.records).toMatchObject([{ state: "succeeded", worker: "second" }]);
  expect(await rig.cli(["workers", "--redis", `redis://${address}`])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("NOAUTH"),
  });
});

test("bad settings stop the server with their cause", async () => {
  const rig = await useFleet();
  const { url } = await startServer(rig);
  expect(url).toMatch("http://127.0.0.1:");
  const { port } = new URL(url);
  const set = { FFLEET_TOKEN: token };
  const cases = [
    [["server"], {}, /set FFLEET_TOKEN/],
    [["server", "--port", port], set, /is in use: set FFLEET_PORT/],
    [["up", "--port", port], own, /is in use: set FFLEET_PORT/],
    [["server"], { ...set, FFLEET_WEBHOOK_URL: `${url}/hook` }, /FFLEET_WEBHOOK_SECRET: expected whsec_/],
    [["worker", "--root", "."], { FFLEET_METRICS_PORT: port }, /is in use: set FFLEET_METRICS_PORT/],
    [["worker", "--root", "."], { FFLEET_METRICS_PORT: "0", FFLEET_HOST: "0.0.0.0" }, /need a token/],
  ];
  for (const [args, env, cause] of cases) {
    expect(await rig.cli(args, env)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  }
});

test("a drain stops only the worker of up, and another worker carries on", async () => {
  const rig = useRig();
  const command = await up(rig, [], { FFLEET_WORKER_NAME: "home" });
  expect(await rig.cli(["drain", "home", "--wait"], own)).toMatchObject({ exitCode: 0 });
  await command.logged("worker stopped");
  const { body } = await command.post("/v1/jobs", rig.quick());
  rig.start(["worker", "--root", rig.root], own);
  await until(async () => (await command.get(`/v1/jobs/${body.id}`)).body.state === "succeeded");
  expect((await command.send("/metrics")).status).toBe(200);
  expect((await stop(command)).exitCode).toBe(0);
});

test("with FFLEET_EXIT_WHEN_IDLE, up exits after the last other worker", async () => {
  const rig = useRig();
  const other = rig.start(["worker", "--root", rig.root], { ...own, FFLEET_WORKER_NAME: "other" });
  const command = await up(rig, [], { FFLEET_WORKER_NAME: "home", FFLEET_EXIT_WHEN_IDLE: "1h" });
  await until(async () => (await command.get("/v1/workers")).body.items.length === 2);
  for (const name of ["home", "other"])
    expect(await rig.cli(["drain", name, "--wait"], own)).toMatchObject({ exitCode: 0 });
  expect([(await other.ended()).exitCode, (await command.ended()).exitCode]).toEqual([0, 0]);
});
