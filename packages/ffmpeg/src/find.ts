import { resolve } from "node:path";
import { FleetError } from "@ffleet/job";
import which from "which";
import { interview } from "./interview.ts";
import { seeThroughLauncher } from "./launchers.ts";
import type { Installation } from "./tools.ts";

export interface Search {
  /** `FFMPEG_PATH`. */
  ffmpeg?: string;
  /** `FFPROBE_PATH`. */
  ffprobe?: string;
  /** Stands in for PATH. */
  path?: string;
}

/** A build from git has no version number of its own, so builds are told apart by libavformat's: 59027 is 59.27. */
function libraryVersion(banner: string): number {
  const [, major, minor] = /^libavformat +(\d+)\. *(\d+)/m.exec(banner) ?? [];
  return Number(major) * 1000 + Number(minor);
}

/** ffmpeg 5.1, which brought `-fps_mode`. */
const oldestLibrary = 59_027;

/** ffmpeg 7. */
const firstPipelinedLibrary = 61_000;

/** The first candidate that `-version` proves fit. A setting that is wrong is never passed over. */
async function findTool(tool: "ffmpeg" | "ffprobe", search: Search, lists: string[] = []) {
  const setting = `${tool.toUpperCase()}_PATH`;
  const named = search[tool];
  const candidates = (await which(named ?? tool, { all: true, nothrow: true, path: search.path })) ?? [];
  let problem: string | undefined;
  for (const candidate of candidates) {
    const file = await seeThroughLauncher(resolve(candidate));
    const {
      answers: [banner = "", ...listings],
      preload,
    } = await interview(file, ["-version", ...lists]);
    const version = new RegExp(`^${tool} version (\\S+)`).exec(banner)?.[1];
    if (!version)
      problem ??= `${candidate} does not seem to be ${tool}: its -version output was not recognised`;
    else if (libraryVersion(banner) < oldestLibrary)
      problem ??= `${candidate} is version ${version}, and ffleet needs 5.1 or newer`;
    else return { file, version, banner, listings, preload };
  }
  throw new FleetError(
    "INVALID_SETTINGS",
    named
      ? `${setting}: ${problem ?? `${named} is not an executable file`}`
      : `${problem ?? `${tool} is not on PATH`}. Install ffmpeg, or set ${setting}`,
  );
}

/**
 * The names under which ffmpeg decodes or encodes. A row of `-codecs` has flags, the codec's name and a description,
 * which ends with the names of its decoders and encoders where those differ from the codec's.
 */
function codersIn(listing: string, kind: "decoders" | "encoders"): Set<string> {
  const rows = listing.matchAll(kind === "decoders" ? /^ D\S{5} (\w\S*) (.*)/gm : /^ .E\S{4} (\w\S*) (.*)/gm);
  const listed = new RegExp(`\\(${kind}: ([^)]+?) ?\\)`);
  return new Set(
    [...rows].flatMap(([, name = "", rest = ""]) => [name, ...(listed.exec(rest)?.[1]?.split(" ") ?? [])]),
  );
}

function filtersIn(listing: string): Set<string> {
  return new Set(Array.from(listing.matchAll(/^ [A-Z.|]{2,} +([\w.-]+) /gm), ([, name = ""]) => name));
}

/** Finds ffmpeg and ffprobe through the settings, then on PATH, and asks what they can do. */
export async function findInstallation(search: Search = {}): Promise<Installation> {
  const [ffmpeg, ffprobe] = await Promise.all([
    findTool("ffmpeg", search, ["-codecs", "-filters"]),
    findTool("ffprobe", search),
  ]);
  const [codecs = "", filters = ""] = ffmpeg.listings;
  return {
    ffmpeg: ffmpeg.file,
    ffprobe: ffprobe.file,
    preloads: { ffmpeg: ffmpeg.preload, ffprobe: ffprobe.preload },
    version: ffmpeg.version,
    isPipelined: libraryVersion(ffmpeg.banner) >= firstPipelinedLibrary,
    configuration: new Set(ffmpeg.banner.match(/--enable-\S+/g)),
    encoders: codersIn(codecs, "encoders"),
    decoders: codersIn(codecs, "decoders"),
    filters: filtersIn(filters),
  };
}
