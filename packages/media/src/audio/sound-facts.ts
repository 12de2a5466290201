import type { AudioStream, MediaFacts } from "../probe/facts.ts";

/** The facts of a file that holds only this sound. */
export function soundFacts(
  container: string,
  sound: Pick<AudioStream, "codec" | "sampleRate" | "channels"> & Partial<AudioStream>,
): MediaFacts {
  const unflagged = { isDefault: true, isForced: false, roles: [], sideData: [], tags: {} };
  const stream: AudioStream = {
    kind: "audio",
    index: 0,
    sample: { packets: 0, frames: 0 },
    ...unflagged,
    ...sound,
  };
  return { container, start: 0, seconds: stream.seconds, streams: [stream], chapters: [], tags: stream.tags };
}
