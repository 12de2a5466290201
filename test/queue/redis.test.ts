import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Fleet } from "@ffleet/sdk";
import { execa } from "execa";
import { expect, test } from "vitest";
import { freePort } from "../support/ports.ts";
import { useProgram } from "../support/programs.ts";
import { TestRedis } from "../support/redis.ts";
import { encoding, reach } from "../support/rig.ts";
import { startReceiver, startServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { useRig } from "../support/use-rig.ts";

/** A server on a loopback port, and on a socket for the test's own commands. */
async function startRedis(rig, args = () => []) {
  const port = await freePort();
  const own = ["--bind", "127.0.0.1", "--port", port, "--repl-diskless-sync-delay", 0, ...args(port)];
  const redis = new TestRedis(join(rig.folder, `r${port}`), own.map(String));
  rig.defer(() => redis.stop());
  return Object.assign(await redis.start(), { port, address: `127.0.0.1:${port}` });
}

function connect(rig, url) {
  rig.env.FFLEET_REDIS_URL = url;
  const fleet = new Fleet({ redis: url, prefix: "ffleet" });
  rig.defer(() => fleet.close());
  return fleet;
}

async function addDocumentedUser(redis, password) {
  const manual = readFileSync(new URL("../../docs/redis.md", import.meta.url), "utf8");
  let rules = /^ACL SETUSER (.*)$/m.exec(manual)[1].replace("PASSWORD", password);
  if ((await redis.command("info", "server")).includes("redis_version:6.0."))
    rules = rules.replace(/must leave out `(.*?)`/.exec(manual)[1], "");
  // As it is by default in Redis 6.2.
  else await redis.command("config", "set", "acl-pubsub-default", "allchannels");
  await redis.command("acl", "setuser", ...rules.split(/ +/));
}

const startWorker = (rig, env = {}) => rig.start(["worker", "--root", rig.root, "--cores", "1"], env);
const convert = (rig, env = {}) =>
  rig.cli(["add", rig.tone("a.wav"), "--preset", "audio", "--out", "out", "--wait", "--json"], env);

test("the documented ACL user, in a database of its own, runs a whole fleet, and no password is shown", async () => {
  const rig = useRig();
  const redis = await startRedis(rig);
  await addDocumentedUser(redis, "hush@/#");
  const fleet = connect(rig, `redis://ffleet:${encodeURIComponent("hush@/#")}@${redis.address}/3`);
  const receiver = await startReceiver(rig);
  const [worker, server] = [startWorker(rig), await startServer(rig, receiver.env)];

  await receiver.accepted((await fleet.add(rig.quick())).id, "job.succeeded");
  expect((await redis.command("info", "keyspace")).match(/^db\d+/gm)).toEqual(["db3"]);
  const pages = await Promise.all(
    ["/overview", "/metrics", "/queues/api/queues", "/queues/api/redis/stats"].map((path) =>
      server.send(path),
    ),
  );
  expect(pages.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  const [doctor, wrong, noDb] = await Promise.all([
    rig.cli(["doctor"]),
    rig.cli(["workers", "--redis", `redis://ffleet:hush@${redis.address}`]),
    rig.cli(["workers", "--redis", rig.env.FFLEET_REDIS_URL.replace(/3$/, "99")]),
  ]);
  expect(doctor).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("is writable") });
  expect(wrong).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("WRONGPASS") });
  expect(noDb).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("has no database 99") });
  expect((await redis.command("acl", "log")).filter((entry) => !entry.includes("auth"))).toEqual([]);

  const shown = [
    doctor,
    wrong,
    noDb,
    await worker.kill(),
    await server.kill(),
    await Promise.all(pages.map((page) => page.text())),
  ];
  expect(JSON.stringify(shown)).not.toContain("hush");
});

test("rediss:// works with a password, and only with a certificate that is trusted", async (context) => {
  const rig = useRig();
  const [key, certificate] = [join(rig.folder, "key.pem"), join(rig.folder, "cert.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  await execa(useProgram("openssl", context), [...request.split(" "), "-keyout", key, "-out", certificate]);
  const redis = await startRedis(rig, (port) =>
    [
      ["--port", 0, "--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key],
      ["--tls-auth-clients", "no", "--requirepass", "hush"],
    ].flat(),
  );
  rig.env.FFLEET_REDIS_URL = `rediss://:hush@${redis.address}`;
  const trusting = { NODE_EXTRA_CA_CERTS: certificate };
  startWorker(rig, trusting);
  const [trusted, untrusted] = await Promise.all([convert(rig, trusting), rig.cli(["workers"])]);
  expect(trusted.records).toMatchObject([{ state: "succeeded" }]);
  expect(untrusted).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(/self.signed certificate/) });

  // A close at any moment of a handshake. An error that nothing handled would fail the run, as it would end a program.
  for (let n = 0; n < 30; n++) {
    const fleet = new Fleet({ redis: rig.env.FFLEET_REDIS_URL });
    const refused = expect(fleet.workers()).rejects.toMatchObject({ code: "REDIS_UNREACHABLE" });
    for (let turn = 0; turn < n % 6; turn++) await nextTurn();
    await Promise.all([fleet.close(), refused]);
  }
});

const offsetOf = async (redis) =>
  Number(/master_repl_offset:(\d+)/.exec(await redis.command("info", "replication"))[1]);

/** Kills the master under a running and a waiting job that its replica has. Neither may lose an attempt. */
async function expectToSurvive(rig, fleet, master, replica) {
  startWorker(rig);
  const receiver = await startReceiver(rig);
  await startServer(rig, receiver.env);
  await until(async () => (await fleet.workers()).length > 0);
  const running = await fleet.add(rig.paced(4));
  const waiting = await fleet.add(rig.quick());
  await reach(running, encoding);
  const written = await offsetOf(master);
  await until(async () => (await offsetOf(replica)) >= written);
  const updates = [running, waiting].map((job) => job.updates()[Symbol.asyncIterator]());
  await Promise.all(updates.map((each) => each.next()));

  await master.stop();
  for (const each of updates) {
    let last;
    for await (last of each);
    expect(last).toMatchObject({ state: "succeeded", attempts: 1 });
  }
  await receiver.accepted(waiting.id, "job.succeeded");
  expect((await replica.command("role"))[0]).toBe("master");
  expect((await convert(rig)).records).toMatchObject([{ state: "succeeded" }]);
}

const isLinked = async (replica) =>
  (await replica.command("info", "replication")).includes("master_link_status:up");

test("jobs survive the death of a master that Sentinel watches", async () => {
  const rig = useRig();
  const master = await startRedis(rig);
  const replica = await startRedis(rig, () => ["--replicaof", "127.0.0.1", master.port]);
  await until(() => isLinked(replica));
  const [port, deadPort] = [await freePort(), await freePort()];
  const file = join(rig.folder, "sentinel.conf");
  const watch = [
    `monitor main 127.0.0.1 ${master.port} 1`,
    "down-after-milliseconds main 1500",
    "failover-timeout main 3000",
  ];
  writeFileSync(
    file,
    [`port ${port}`, "bind 127.0.0.1", "requirepass hush", ...watch.map((line) => `sentinel ${line}`)].join(
      "\n",
    ),
  );
  const sentinel = execa("redis-server", [file, "--sentinel"], {
    cwd: rig.folder,
    reject: false,
    killSignal: "SIGKILL",
  });
  rig.defer(() => sentinel.kill());
  await until(() => readFileSync(file, "utf8").includes("known-replica"));

  const fleet = connect(
    rig,
    `redis+sentinel://127.0.0.1:${deadPort},127.0.0.1:${port}/main/2?sentinelPassword=hush`,
  );
  await expectToSurvive(rig, fleet, master, replica);
});

test("in a Cluster all keys are on one node, and jobs survive its death", async () => {
  const rig = useRig();
  const nodes = [];
  while (nodes.length < 4) {
    const bus = await freePort();
    const node = await startRedis(rig, () => [
      "--cluster-enabled",
      "yes",
      "--cluster-port",
      bus,
      "--cluster-node-timeout",
      2000,
    ]);
    await node.command("cluster", "set-config-epoch", nodes.length + 1);
    await addDocumentedUser(node, "hush");
    nodes.push(Object.assign(node, { bus }));
  }
  const [seed, other, master, replica] = nodes;
  const slot = await seed.command("cluster", "keyslot", "{ffleet}");
  await seed.command("cluster", "addslotsrange", 0, slot - 1);
  await master.command("cluster", "addslotsrange", slot, slot);
  await other.command("cluster", "addslotsrange", slot + 1, 16_383);
  for (const node of nodes)
    for (const { port, bus } of nodes.slice(nodes.indexOf(node) + 1))
      await node.command("cluster", "meet", "127.0.0.1", port, bus);
  const masterId = await master.command("cluster", "myid");
  await until(() => replica.command("cluster", "replicate", masterId).catch(() => false));
  for (const node of nodes)
    await until(async () => (await node.command("cluster", "info")).includes("cluster_state:ok"));
  await until(() => isLinked(replica));

  expect(await rig.cli(["workers", "--redis", `redis://${seed.address}`])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("redis+cluster://"),
  });
  const fleet = connect(rig, `redis+cluster://ffleet:hush@${seed.address}`);
  await expectToSurvive(rig, fleet, master, replica);
  expect([await seed.command("dbsize"), await other.command("dbsize")]).toEqual([0, 0]);
});
