import { Runner } from "@ffleet/ffmpeg";
import { hardwareEncoders, resolveRecipe, speeds } from "@ffleet/job";
import { prepare } from "@ffleet/transcode";
import { execa } from "execa";
import { expect, test } from "vitest";
import { chooseSpots } from "../../packages/media/src/contents/spots.ts";
import { deviceEncoder, hardwareSpeed, onDevice } from "../../packages/media/src/hardware/on-device.ts";
import { picture, x264 } from "./support/fixtures.ts";
import { installation, make } from "./support/workshop.ts";

/** Each option in ffmpeg's help, with the values that it names and its range. */
function optionsIn(help: string) {
  const rows = help.matchAll(/^ {2}-(\S+) +<.*\n((?: {5}\S.*\n)*)/gm);
  return new Map(
    Array.from(rows, ([row, name, values]) => {
      const [, least = "-Infinity", most = "Infinity"] = /\(from (-?\d+) to (\d+)\)/.exec(row) ?? [];
      return [
        name,
        { names: values.match(/(?<=^ {5})\S+/gm) ?? [], least: Number(least), most: Number(most) },
      ];
    }),
  );
}

const ask = async (...args) => `${(await execa("ffmpeg", ["-hide_banner", ...args])).stdout}\n`;
const [codecs, full] = await Promise.all([ask("-codecs"), ask("-h", "full")]);
const ofEveryEncoder = optionsIn(/^AVCodecContext AVOptions:\n(.+\n)+/m.exec(full)[0]);

test.for(hardwareEncoders)("ffmpeg knows each option and value of $name", async (encoder, { skip }) => {
  if (!codecs.includes(encoder.name)) skip("this ffmpeg does not list it");
  const known = new Map([...ofEveryEncoder, ...optionsIn(await ask("-h", `encoder=${encoder.name}`))]);
  const { lowest, highest } = encoder.quality;
  const recipes = [undefined, ...encoder.cappings].flatMap((capping) =>
    speeds.flatMap((speed) =>
      [lowest, highest].map((quality) => {
        const software = capping ? { maxrate: 1e6, bufsize: 1e6 } : {};
        return deviceEncoder({ encoder, quality, capping, node: "node" }, speed, software).options;
      }),
    ),
  );
  const refused = recipes.flatMap(Object.entries).filter(([name, value]) => {
    // These two are options of the program.
    if (name === "vaapi_device" || name === "q") return !new RegExp(`^-${name}\\b`, "m").test(full);
    const { names, least, most } = known.get(name) ?? { names: [] };
    return typeof value === "number" ? !(value >= least && value <= most) : !names.includes(value);
  });
  expect(refused).toEqual([]);
});

test("shrink stays on the CPU unless its job asks otherwise", () => {
  const speedOf = (options) => hardwareSpeed(resolveRecipe({ preset: "shrink", options }));
  expect([speedOf({}), speedOf({ hardware: "auto" })]).toEqual([undefined, "medium"]);
});

test("a device's output is looked at up to its end, however large its picture", async () => {
  const input = await make("spots.mkv", picture(2, "64x48"), x264);
  const recipe = resolveRecipe({ preset: "web", options: { copy: "never" } });
  const software = await prepare(new Runner(installation), { input, recipe });
  const excerpts = [0, 0.3, 0.6, 0.9, 1.2, 1.5, 1.96].map((time) => ({ time, rgb: "" }));
  const seesEnd = (plan) =>
    chooseSpots(plan, { ...plan.video.renditions[0], width: 3840, height: 2160 }, excerpts, [0]).some(
      ({ to }) => to > 1.9,
    );
  const moved = onDevice(software, { encoder: hardwareEncoders[0], quality: 26 }, "veryfast");
  expect([software, moved].map(seesEnd)).toEqual([false, true]);
  expect([software, moved].map(({ cost }) => cost.maxCores)).toEqual([2, 1]);
});
