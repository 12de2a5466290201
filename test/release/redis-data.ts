import type { Rig } from "../support/rig.ts";

/** What the recorded jobs read. */
export async function writeInputs(rig: Rig) {
  rig.tone("a.wav", 1.5);
  rig.write("empty.wav", "");
  await rig.video("v.mkv", 5, "160x120");
}

/** The commands that make each key again. BullMQ's streams of events are left out, as nothing reads them. */
export async function dumpRedis({ redis }: Rig) {
  const commands = [];
  for (const key of (await redis.command("keys", "*")).sort()) {
    const type = await redis.command("type", key);
    // Which machine recorded it is of no interest.
    if (type === "stream" || /:index:(worker|timeline):/.test(key)) continue;
    const scored = (flat) => flat.map((_, n) => flat[n % 2 ? n - 1 : n + 1]);
    const write = {
      string: async () => ["set", key, await redis.command("get", key)],
      hash: async () => ["hset", key, ...Object.entries(await redis.command("hgetall", key)).flat()],
      list: async () => ["rpush", key, ...(await redis.command("lrange", key, 0, -1))],
      set: async () => ["sadd", key, ...(await redis.command("smembers", key))],
      zset: async () => ["zadd", key, ...scored(await redis.command("zrange", key, 0, -1, "withscores"))],
    };
    commands.push(await write[type]());
  }
  return commands;
}
