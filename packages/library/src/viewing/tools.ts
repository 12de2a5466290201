import { Runner, type Tools } from "@ffleet/ffmpeg";
import type { Processes, Turn } from "../processes.ts";

/** Tools of which each run waits for its turn. Once `signal` aborts, the running one is killed and no other starts. */
export async function toolsInTurn(processes: Processes, turn: Turn, signal: AbortSignal): Promise<Tools> {
  const installation = await processes.find();
  const inTurn =
    (tool: "ffmpeg" | "ffprobe"): Tools[typeof tool] =>
    (args, options = {}) => {
      const either = options.signal ? AbortSignal.any([signal, options.signal]) : signal;
      return processes[turn](() => new Runner(installation)[tool](args, { ...options, signal: either }));
    };
  return { installation, ffmpeg: inTurn("ffmpeg"), ffprobe: inTurn("ffprobe") };
}
