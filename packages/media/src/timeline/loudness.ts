import { nowhere, openSource, threadArguments } from "../command/input.ts";
import { loudnessFilter, measuringLog } from "../loudness/meter.ts";
import type { Source } from "../plan/plan.ts";
import { endToEnd } from "./spans.ts";
import { splice } from "./splice.ts";
import type { Span, Voice } from "./timeline.ts";
import { inputName, voiceName } from "./voices.ts";

/**
 * By their names among an edit's facts, the commands that measure what its gains depend on: each addition and, for a
 * leveler, each microphone, and the kept input that they are brought to. Each is heard in the output's channels.
 */
export function loudnessCommands(source: Source, hasLeveler: boolean): Map<string, string[]> {
  const { timeline } = source;
  const sound = timeline?.sounds.find(({ stream }) => stream.isDefault) ?? timeline?.sounds[0];
  if (!timeline || !sound) return new Map();
  const { spans } = timeline;
  const own = spans.filter(({ addition }) => !addition);
  const measuring = (spans: Span[], voices: Voice[]) => {
    const command = [
      [...measuringLog, ...threadArguments(1), ...openSource(source)],
      ["-map", `0:${sound.stream.index}`, "-filter:a", loudnessFilter(false), ...nowhere],
    ];
    const sounds = [{ ...sound, voices, isLevelledLater: true }];
    return splice(command.flat(), { ...source, timeline: { ...timeline, spans: endToEnd(spans), sounds } })
      .args;
  };

  const commands = new Map<string, string[]>();
  for (const span of spans)
    if (span.addition?.voice) commands.set(span.addition.field, measuring([span], []));
  if (hasLeveler && sound.voices.length > 1)
    for (const [n, voice] of sound.voices.entries()) commands.set(voiceName(n), measuring(own, [voice]));
  // An input without sound has no level to match.
  if (commands.size === 0 || sound.voices.length === 0) return new Map();
  return commands.set(inputName, measuring(own, sound.voices));
}
