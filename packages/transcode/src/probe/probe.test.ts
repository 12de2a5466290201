import { FleetError } from "@ffleet/job";
import { expect, test } from "vitest";
import { explainRefusal } from "./probe.ts";

test.each([
  ["Invalid data found when processing input", "INPUT_UNREADABLE"],
  ["No such file or directory", "INPUT_NOT_FOUND"],
  ["Stale file handle", "FFMPEG_FAILED"],
  ["Transport endpoint is not connected", "FFMPEG_FAILED"],
  ["Input/output error", "FFMPEG_FAILED"],
])("only a fault of the file itself makes a dead letter at once: %s", (cause, code) => {
  const stderr = `file:/nas/a.wav: ${cause}\n`;
  const refusal = new FleetError("FFMPEG_FAILED", "ffprobe ended with exit code 1", {
    command: ["ffprobe"],
    stderr,
  });
  expect(() => explainRefusal(refusal)).toThrow(expect.objectContaining({ code }));
});
