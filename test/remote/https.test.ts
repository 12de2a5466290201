import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startSite } from "../support/tls.ts";
import { useFleet } from "../support/use-rig.ts";

test("a web server is read by ranges or without, and only within the root", async (context) => {
  const rig = await useFleet();
  const wav = readFileSync(rig.tone("tone.wav", 100));
  let plain = wav;
  const asked: string[] = [];
  const site = await startSite(rig, context, ({ url, headers }, answer) => {
    asked.push(url);
    const [from, last] = (headers.range?.match(/\d+/g) ?? [0, 0]).map(Number);
    const location = {
      "/pub/moved.wav": "/pub/a%20%C3%A9.wav?v=1",
      "/pub/loop.wav": "/pub/loop.wav",
      "/pub/hop.wav": "/cdn/moved.wav",
      "/cdn/moved.wav": "/pub/a%20%C3%A9.wav",
      "/pub/away.wav": "/private/a.wav?sig=SECRET",
    }[url];
    const etag = url === "/pub/changing.wav" && from > 0 ? '"2"' : '"1"';
    if (location) answer.writeHead(302, { location }).end();
    else if (url === "/pub/plain.wav") answer.end(plain);
    else if (!/^\/pub\/(a%20%C3%A9|changing)\.wav/.test(url)) answer.writeHead(404).end();
    else {
      const range = { "content-range": `bytes ${from}-${last}/${wav.length}` };
      answer.writeHead(206, { etag, ...range }).end(wav.subarray(from, last + 1));
    }
  });
  rig.env.AWS_EC2_METADATA_DISABLED = "true";
  await rig.worker({ FFLEET_ROOTS: `web=${site}/pub/,${rig.root}` });

  const options = { format: "wav", sampleRate: "source" };
  async function convert(input, output = rig.path(`out${asked.length}.wav`)) {
    return (await rig.fleet.add({ input, output, preset: "audio", options, attempts: 1 })).wait();
  }
  for (const input of ["web://a é.wav", `${site}/pub/plain.wav`, "web://moved.wav"]) {
    const { output } = await convert(input);
    expect(readFileSync(output).subarray(-1_600_000).equals(wav.subarray(-1_600_000))).toBe(true);
  }
  // A server that gives no ETag and no date, and a new file of the same length.
  plain = readFileSync(rig.tone("other.wav", 100, 880));
  const { output } = await convert("web://plain.wav");
  expect(readFileSync(output).subarray(-1_600_000).equals(plain.subarray(-1_600_000))).toBe(true);

  await expect(convert("web://loop.wav")).rejects.toThrow("too many redirects");
  for (const [input, code] of [
    ["web://gone.wav", "INPUT_NOT_FOUND"],
    ["web://changing.wav", "INPUT_CHANGED"],
    ["web://away.wav", "OUTSIDE_ROOTS"],
    ["web://../private/a.wav", "OUTSIDE_ROOTS"],
    [`${site}/pub-private/a.wav`, "OUTSIDE_ROOTS"],
    [`${site}/pub/a.wav?sig=SECRET`, "INPUT_NOT_FOUND"],
  ]) {
    await expect(convert(input)).rejects.toMatchObject({
      code,
      message: expect.not.stringContaining("SECRET"),
    });
  }
  await expect(convert(rig.path("tone.wav"), "web://b.wav")).rejects.toMatchObject({ code: "OUTSIDE_ROOTS" });
  expect(asked.filter((url) => !url.startsWith("/pub/"))).toEqual([]);

  const run = await rig.cli([
    "run",
    `${site}/pub/a%20%C3%A9.wav`,
    "-o",
    "out",
    "-p",
    "audio",
    "--json",
    "--set",
    "duration=1",
  ]);
  expect(run.records).toMatchObject([{ state: "succeeded", output: rig.path("out", "a é.m4a") }]);
  const roots = { FFLEET_ROOTS: `web=${site}/pub,${site}/cdn` };
  const hop = await rig.cli(["run", "web://hop.wav", "-o", "out", "-p", "audio", "--dry-run"], roots);
  expect(hop.exitCode, hop.stdout).toBe(0);
});
