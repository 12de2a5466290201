import type { Rig } from "../support/rig.ts";

/** Gives what Redis has spent since the last call. Commands inside scripts count. */
export async function redisMeter({ redis }: Rig) {
  async function read() {
    const info = await redis.command("info");
    const field = (name) => Number(new RegExp(`^${name}:(.*)`, "m").exec(info)[1]);
    const cpuMs = (field("used_cpu_sys") + field("used_cpu_user")) * 1000;
    return { commands: field("total_commands_processed"), cpuMs, kilobytes: field("used_memory") / 1024 };
  }
  let last = await read();
  return async () => {
    const [before, now] = [last, await read()];
    last = now;
    const since = (name) => now[name] - before[name];
    return { commands: since("commands"), cpuMs: since("cpuMs"), kilobytes: since("kilobytes") };
  };
}

/** The milliseconds of Redis's CPU time that `work` takes. */
export async function redisMs(rig: Rig, work: () => Promise<unknown>) {
  const spent = await redisMeter(rig);
  await work();
  return (await spent()).cpuMs;
}

/** Starts a rig's Redis without its log on disk, and with every command of over a millisecond in its slow log. */
export async function startMeasuredRedis({ redis }: Rig) {
  await redis.start();
  const settings = { appendonly: "no", "slowlog-log-slower-than": 1000, "slowlog-max-len": 1_000_000 };
  for (const [name, value] of Object.entries(settings)) await redis.command("config", "set", name, value);
}

/** The longest script in Redis's slow log, in milliseconds. */
export async function slowestScriptMs({ redis }: Rig) {
  const entries = await redis.command("slowlog", "get", 1_000_000);
  return entries.reduce(
    (most, [, , micros, [name]]) => (/^eval/i.test(name) ? Math.max(most, micros / 1000) : most),
    0,
  );
}
