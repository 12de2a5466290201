import { FleetError, hasCode, isUnreachable, type MediaInfo, type Signatures, unsign } from "@ffleet/job";
import bytes from "bytes";
import { rootsFor, toLocation } from "../batch/locations.ts";
import { exitCodes } from "../exit.ts";
import { hasFleet, type Invocation, program } from "../program.ts";
import { count } from "../terminal/text.ts";

function linesOf(info: MediaInfo): string[] {
  const { durationSeconds, container, video, audio, subtitles, chapters } = info;
  const list = (...facts: (string | false | undefined)[]) => facts.filter(Boolean).join(", ");
  return [
    list(container, durationSeconds !== undefined && `${durationSeconds} s`, bytes(info.bytes) ?? ""),
    ...(video
      ? [
          `video: ${list(video.codec, `${video.width}x${video.height}`, video.frameRate > 0 && `${video.frameRate} fps`, video.hdr && "HDR")}`,
        ]
      : []),
    ...audio.map(
      (track) =>
        `audio: ${list(track.codec, count(track.channels, "channel"), `${track.sampleRate} Hz`, track.language, track.title)}`,
    ),
    ...subtitles.map(
      (track) => `subtitles: ${list(track.codec, track.language, track.title, track.forced && "forced")}`,
    ),
    ...chapters.map(({ start, title }) => `chapter: ${list(`${start} s`, title)}`),
  ];
}

/** This machine reads what it is given, as under `ffleet run`. */
async function probeHere({ settings }: Invocation, location: string): Promise<MediaInfo> {
  const { inspectHost, Probes } = await import("@ffleet/worker");
  const signatures: Signatures = {};
  const input = unsign(location, signatures);
  const roots = rootsFor([input], settings.FFLEET_ROOTS);
  const host = await inspectHost({ ...settings, FFLEET_ROOTS: roots, FFLEET_CGROUP: undefined });
  return new Probes(host).probe({ input, signatures });
}

/** A fleet answers where one is set up and can reach the file, so that this machine needs no ffmpeg. */
async function probeAnywhere(invocation: Invocation, location: string): Promise<MediaInfo> {
  if (!hasFleet(invocation.settings)) return probeHere(invocation, location);
  return invocation.fleet.probe(location).catch((error: unknown) => {
    if (!hasCode(error, "OUTSIDE_ROOTS", "WORKER_UNAVAILABLE", "FORBIDDEN") && !isUnreachable(error))
      throw error;
    return probeHere(invocation, location).catch((own: unknown) => {
      throw hasCode(own, "OUTSIDE_ROOTS", "INVALID_SETTINGS") ? error : own;
    });
  });
}

program
  .command("probe")
  .description("show the duration, streams and chapters of media files")
  .argument("<files...>", "files or URLs")
  .runOnFleet(async (invocation) => {
    const { args, output } = invocation;
    let exitCode: number = exitCodes.done;
    for (const location of args.map(toLocation)) {
      const input = unsign(location);
      try {
        const info = await probeAnywhere(invocation, location);
        output.print({ input, ...info }, [input, ...linesOf(info).map((line) => `  ${line}`)]);
      } catch (error) {
        if (
          !(error instanceof FleetError) ||
          isUnreachable(error) ||
          hasCode(error, "INVALID_SETTINGS", "UNAUTHORIZED")
        )
          throw error;
        output.print({ input, error }, [input, `  ${error.code}: ${error.message}`]);
        exitCode = exitCodes.jobFailed;
      }
    }
    return exitCode;
  });
