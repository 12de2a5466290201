import { positiveSeconds, seconds } from "../duration.ts";

/** The part of the input to keep. */
export const range = {
  start: seconds.optional().describe("Where in the input to begin, such as 90 or 00:01:30"),
  duration: positiveSeconds.optional().describe("How much of the input to keep"),
};
