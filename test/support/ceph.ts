import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { freePort } from "./ports.ts";
import { until } from "./until.ts";

export const cephKeys = { accessKeyId: "DUMMYACCESSKEY", secretAccessKey: "dummy-secret-key" };

function configuration(folder: string, id: string, monitor: string, port: number) {
  return `[global]
fsid = ${id}
mon host = ${monitor}
public addr = 127.0.0.1
cluster addr = 127.0.0.1
auth cluster required = none
auth service required = none
auth client required = none
ms mon client mode = crc
run dir = ${folder}
crash dir = ${folder}
admin socket =
log file = ${folder}/$name.log
mon cluster log file = ${folder}/cluster.log
mon data = ${folder}/mon
mon data avail crit = 0
paxos propose interval = 0.01
paxos min wait = 0.001
osd data = ${folder}/osd
osd objectstore = memstore
memstore device bytes = ${16 * 2 ** 30}
osd pool default size = 1
osd pool default pg num = 1
osd pool default pgp num = 1
osd pool default pg autoscale mode = off
osd crush chooseleaf type = 0
rgw data = ${folder}
rgw frontends = beast endpoint=127.0.0.1:${port} tcp_nodelay=1
rgw thread pool size = 16
rgw num control oids = 1
rgw gc max objs = 1
rgw lc max objs = 1
rgw override bucket index max shards = 1
`;
}

/** A real S3 server on loopback: Ceph's gateway, over one monitor and one storage daemon that keeps all in memory. */
export async function startCeph() {
  const folder = mkdtempSync(join(tmpdir(), "ff-ceph-"));
  const [id, monitor, port] = [randomUUID(), `v2:127.0.0.1:${await freePort()}`, await freePort()];
  const options = { cwd: folder, env: { CEPH_CONF: join(folder, "ceph.conf") } };
  writeFileSync(options.env.CEPH_CONF, configuration(folder, id, `[${monitor}]`, port));
  mkdirSync(join(folder, "osd"));

  const daemons = [];
  const run = execa(options);
  const start = (file, ...args) => daemons.push(execa(file, ["-f", ...args], { ...options, reject: false }));
  async function stop() {
    for (const daemon of daemons) daemon.kill("SIGKILL");
    await Promise.all(daemons);
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    await run`monmaptool --create --fsid ${id} --addv a [${monitor}] monmap`;
    await run`ceph-mon --mkfs -i a --monmap monmap`;
    start("ceph-mon", "-i", "a");
    await run`ceph osd new ${id}`;
    await run`ceph-osd --mkfs -i 0 --osd-uuid ${id}`;
    start("ceph-osd", "-i", "0");
    const { accessKeyId, secretAccessKey } = cephKeys;
    await run`radosgw-admin user create --uid test --display-name test --access-key ${accessKeyId} --secret ${secretAccessKey}`;
    start("radosgw");
    const endpoint = `http://127.0.0.1:${port}`;
    await until(() => fetch(endpoint).catch(() => undefined), "Ceph's gateway");
    return { endpoint, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** One Ceph for many processes. The first request to `url` starts it, and each is answered with its endpoint. */
export async function shareCeph() {
  let ceph: ReturnType<typeof startCeph> | undefined;
  const server = createServer((_, answer) => {
    (ceph ??= startCeph()).then(
      ({ endpoint }) => answer.end(endpoint),
      (error) => answer.writeHead(500).end(String(error)),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function stop() {
    server.close().closeAllConnections();
    await (await ceph?.catch(() => undefined))?.stop();
  }
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}
