import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { useProgram } from "../support/programs.ts";
import { startServer } from "../support/server.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const shipped = (name: string) => fileURLToPath(new URL(`../../docker/${name}`, import.meta.url));

test("the compose file is valid, limits its workers, and wants its secrets", async (context) => {
  const args = ["--env-file", useRig().write("empty.env", ""), "-f", shipped("compose.yaml"), "config"];
  const compose = (env) => execa(useProgram("docker-compose", context), args, { env, reject: false });
  const env = { REDIS_PASSWORD: "p", MEDIA: "/srv/media", WORKER_CPUS: "3", WORKER_MEMORY: "4g" };
  const [whole, lacking] = await Promise.all([
    compose({ ...env, FFLEET_TOKEN: "t" }),
    compose({ ...env, FFLEET_TOKEN: "" }),
  ]);
  expect(whole).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/cpus: 3.*mem_limit: "?4/s) });
  expect(lacking).toMatchObject({ failed: true, stderr: expect.stringContaining("set it in docker/.env") });
});

test.for([
  ["dri", /group_add:\s+- .?105/],
  ["nvidia", /driver: nvidia/],
])("compose.%s.yaml gives the workers their device", async ([name, expected], context) => {
  const files = ["compose.yaml", `compose.${name}.yaml`].flatMap((file) => ["-f", shipped(file)]);
  const env = { REDIS_PASSWORD: "p", MEDIA: "/srv/media", FFLEET_TOKEN: "t", RENDER_GROUP: "105" };
  const { stdout } = await execa(useProgram("docker-compose", context), [...files, "config"], { env });
  expect(stdout).toMatch(expected);
});

test.runIf(process.platform === "linux")("systemd has nothing to say against the unit", async (context) => {
  const unit = useRig().write("ffleet@worker.service", readFileSync(shipped("ffleet@.service")));
  const { stderr } = await execa(useProgram("systemd-analyze", context), ["verify", unit]);
  expect(stderr).not.toContain("ffleet");
});

test("the image's health check follows a worker and a server", async () => {
  const rig = await useFleet();
  const [server, worker] = await Promise.all([startServer(rig), rig.worker({ FFLEET_METRICS_PORT: "0" })]);
  const [workerPort, serverPort] = [(await worker.logged("serving metrics")).url, server.url].map(
    (url) => new URL(url).port,
  );
  const check = async (FFLEET_METRICS_PORT, FFLEET_PORT) =>
    (
      await execa(process.execPath, [shipped("healthcheck.mjs")], {
        env: { FFLEET_METRICS_PORT, FFLEET_PORT },
        reject: false,
      })
    ).exitCode;
  const both = () => Promise.all([check(workerPort, workerPort), check("", serverPort)]);
  expect(await both()).toEqual([0, 0]);
  await rig.redis.stop();
  expect(await both()).toEqual([1, 1]);
});
