import { expect, test } from "vitest";
import { ShortSurvey } from "./short-survey.ts";

const keyframe = (pts_time) => ({ type: "packet", stream_index: 0, pts_time, flags: "K_" });
const frame = (time) => ({ type: "frame", stream_index: 0, best_effort_timestamp_time: time });

function sampleOf(...frames) {
  const report = {
    format: { format_name: "matroska" },
    streams: [{ index: 0, codec_type: "video", nb_read_packets: "100", nb_read_frames: "2" }],
    packets_and_frames: [keyframe("0.0"), keyframe("2.0"), ...frames],
  };
  return new ShortSurvey(JSON.stringify(report), false).facts.streams[0].sample;
}

test("a video whose first keyframe the decoder has lost is still to be sampled", () => {
  expect(sampleOf(frame("2.0"), frame("0.0"))).toEqual({ packets: 1, frames: 1 });
  expect(sampleOf(frame("2.0"))).toEqual({ packets: 0, frames: 0 });
});
