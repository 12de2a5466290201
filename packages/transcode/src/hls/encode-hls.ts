import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Tools } from "@ffleet/ffmpeg";
import {
  type Damage,
  dubsCommand,
  type HlsPlan,
  hasCues,
  hlsFolder,
  masterName,
  masterPlaylist,
  mediaPlaylist,
  parsePlaylist,
  renditionNames,
  secondsOf,
  sharedTarget,
  videoCommand,
  webVttBlocks,
} from "@ffleet/media";
import { type Encoded, type EncodeOptions, Passes } from "../encode/pass.ts";
import { withCues } from "../encode/subtitles.ts";
import type { Earlier } from "../presets/preset.ts";
import { inBatches } from "../subtitles/write.ts";
import { readOwnPlaylist } from "./read-ladder.ts";
import { readRenditions } from "./renditions.ts";

/** ffmpeg reports progress twice a second, which is too seldom for a viewer who is waiting. */
const previewPollMs = 15;

/** Written outside the published folder and moved in, so that a viewer never reads half a playlist. */
async function writePlaylist(staging: string, name: string, text: Iterable<string>): Promise<void> {
  const draft = join(staging, "playlist.draft");
  await writeFile(draft, text);
  await rename(draft, join(staging, hlsFolder, name));
}

/** Writes a first master playlist once every rendition has a segment. Returns whether it came to that. */
async function awaitPreview(plan: HlsPlan, staging: string, ended: AbortSignal): Promise<boolean> {
  while (!ended.aborted) {
    const written = await readRenditions(join(staging, hlsFolder), plan);
    if (written.size === plan.video.renditions.length + plan.audio.length) {
      // Subtitles are one file each, which is whole only at the end.
      const master = masterPlaylist({ ...plan, subtitles: [] }, written, { isPreview: true });
      await writePlaylist(staging, masterName, master);
      return true;
    }
    await sleep(previewPollMs, undefined, { signal: ended }).catch(() => undefined);
  }
  return false;
}

/** The muxer delays every track until no frame is decoded before 0, and the first picture shows by how much. */
async function delayOf(tools: Tools, plan: HlsPlan, folder: string): Promise<number> {
  return (await readOwnPlaylist(tools, folder, `${renditionNames(plan).video[0]}.m3u8`)).start;
}

/** Adds the subtitles and the playlists that ffmpeg does not write. */
async function finishLadder(
  tools: Tools,
  planned: HlsPlan,
  staging: string,
  damage: Damage,
): Promise<Encoded> {
  const plan = await withCues(tools, planned);
  const folder = join(staging, hlsFolder);
  const written = await readRenditions(folder, plan);
  // ffmpeg gives each rendition a target duration of its own, which may even be 0.
  const target = sharedTarget([...written.values()]);
  for (const [name, rendition] of written) {
    if (rendition.target === target) continue;
    rendition.target = target;
    const playlist = parsePlaylist(await readFile(join(folder, `${name}.m3u8`), "utf8"));
    await writePlaylist(staging, `${name}.m3u8`, mediaPlaylist({ ...playlist, target }));
  }
  const seconds = Math.max(0, ...Array.from(written.values(), ({ segments }) => secondsOf(segments)));
  const tracks = plan.subtitles.filter(hasCues);
  const [top = ""] = renditionNames(plan).video;
  const start = tracks.length > 0 && written.has(top) ? await delayOf(tools, plan, folder) : 0;
  for (const { name, cues } of tracks) {
    await writePlaylist(staging, `${name}.vtt`, inBatches(webVttBlocks(cues, start)));
  }
  for (const name of renditionNames(plan).subtitles) {
    const whole = { segments: [{ name: `${name}.vtt`, seconds }], hasEnded: true };
    await writePlaylist(staging, `${name}.m3u8`, mediaPlaylist({ ...whole, target: sharedTarget([whole]) }));
  }
  await writePlaylist(staging, masterName, masterPlaylist(plan, written));
  return { path: folder, damage, outcome: { subtitles: plan.subtitles, warnings: plan.warnings } };
}

/** Writes the renditions, and finishes the ladder. */
export async function encodeHls(tools: Tools, plan: HlsPlan, options: EncodeOptions): Promise<Encoded> {
  const { folder: staging, onPreview } = options;
  await mkdir(join(staging, hlsFolder));
  const announce = () => onPreview?.(`${hlsFolder}/${masterName}`);

  const ended = new AbortController();
  const encoding = new Passes(tools, plan, options)
    .run(videoCommand(plan, options.threads), 1)
    .finally(() => ended.abort());
  const preview = (async () => {
    const isShown = plan.isProgressive && (await awaitPreview(plan, staging, ended.signal));
    if (isShown) announce();
    return isShown;
  })();
  // Neither may still be writing when the other's failure has the folder removed.
  await Promise.allSettled([encoding, preview]);
  const damage = await encoding;
  const wasShown = await preview;

  const encoded = await finishLadder(tools, plan, staging, damage);
  if (plan.isProgressive && !wasShown) announce();
  return encoded;
}

/** Keeps every file of an earlier ladder's pictures and of the input's own sound, so that its viewers play on. */
export async function relabelHls(
  tools: Tools,
  plan: HlsPlan,
  earlier: Earlier,
  options: EncodeOptions,
): Promise<Encoded> {
  const folder = join(options.folder, hlsFolder);
  const { video, audio } = renditionNames({
    ...plan,
    audio: plan.audio.filter(({ stream }) => !stream.file),
  });
  await rename(earlier.path, folder);
  for (const name of await readdir(folder))
    if (![...video, ...audio].includes(name.replace(/[-.].*/, ""))) await rm(join(folder, name));
  const damage =
    audio.length < plan.audio.length
      ? await new Passes(tools, plan, options).run(dubsCommand(plan, await delayOf(tools, plan, folder)), 1)
      : { errors: 0, lostPackets: {} };
  return finishLadder(tools, plan, options.folder, damage);
}
