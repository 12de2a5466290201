import type { AudioPlan } from "../episode/plan.ts";

// One microphone is often saved as two equal channels. AAC codes only their sum, and with no hiss in the recording
// that cannot use up the bitrate, so ffmpeg's rate control encodes most frames six times over in trying.

/** Gives the sum both channels' bits in every frame, so that each frame is encoded once. */
export function withTwinEncoder(plan: AudioPlan): AudioPlan {
  const [track] = plan.audio;
  if (track.channels !== 2 || track.encoder?.options.aac_coder !== "fast") return plan;
  // At a fixed quality the fast coder gives a channel its share of the bitrate times quality / 120, and no longer
  // sets a bandwidth itself.
  const options = { ...track.encoder.options, flags: "+qscale", global_quality: 240, cutoff: 20_000 };
  return { ...plan, audio: [{ ...track, encoder: { name: "aac", options } }] };
}
