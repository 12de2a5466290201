import { fillPlaceholders, nameInFolder, outputFolder, videoEncoderNamed, videoEncoders } from "@ffleet/job";
import { openSource, quietLog, threadArguments } from "../command/input.ts";
import { asText } from "./escape.ts";
import { bare, encodersIn, threadsFlag } from "./flags.ts";
import type { CommandPlan } from "./plan.ts";

/** For each encoder that heeds neither `-threads` nor affinity: its flag for parameters, and those that hold it. */
function poolsOf(args: string[], threads: number): Map<string, string> {
  const pools = encodersIn(args).flatMap((encoder): [string, string][] => {
    // ffmpeg also takes a codec's name for its usual encoder.
    const known = encoder === "hevc" ? videoEncoders.hevc : videoEncoderNamed(encoder);
    return known?.threads ? [[`-${known.parametersOption}`, known.threads(threads)]] : [];
  });
  return new Map(pools);
}

function isPoolWithin(parameters: string, threads: number): boolean {
  const size = [...parameters.matchAll(/(?:^|:)(?:numa-pools|pools|lp)=([^:]*)/g)].at(-1)?.[1];
  return size === "none" || (Number(size) >= 1 && Number(size) <= threads);
}

function fill({ command, source, output }: CommandPlan, arg: string, flag: string): string {
  const paths = new Map(Object.entries({ input: source.path, ...command.files }));
  return fillPlaceholders(arg, (name, before) => {
    if (name === "output") return output.name;
    const path = paths.get(name);
    if (path !== undefined) return nameInFolder(name, path);
    const value = command.operator?.values[name];
    return typeof value === "string" ? asText(value, flag, before) : String(Number(value));
  });
}

/**
 * The command, held to its grant. Where the host pins it to its cores, its thread counts can stay, and with them the
 * bytes that it writes. Otherwise they are lowered, and each input and output gets one. Only ffmpeg knows which
 * arguments are outputs, but an option can always follow an input or a name inside `{output}`.
 */
export function commandArguments(
  plan: CommandPlan,
  threads: number,
  opening = openSource(plan.source),
): string[] {
  const { args, operator } = plan.command;
  const filled = args.map((arg, n) => fill(plan, arg, bare(args[n - 1])));
  const { isPinned } = plan.cost;
  const cap = isPinned ? [] : ["-threads", String(threads)];
  const pools = poolsOf(filled, threads);
  const beforeOutput = [...cap, ...[...pools].flat(), ...plan.output.muxing];
  const lastInput = args.lastIndexOf("-i") + 1;
  const lastOutput = args.findLastIndex((arg) => arg.startsWith("{output}"));
  const opensSource = (n: number) => Boolean(operator) && args[n] === "-i" && args[n + 1] === "{input}";

  function held(arg: string, flag: string): string {
    const pool = pools.get(flag);
    if (pool) return isPoolWithin(arg, threads) ? arg : `${arg}:${pool}`;
    const isOver = !isPinned && threadsFlag.test(flag) && !(Number(arg) >= 1 && Number(arg) <= threads);
    return isOver ? String(threads) : arg;
  }

  const body = filled.flatMap((arg, n) => {
    const flag = bare(args[n - 1]);
    if (opensSource(n)) return opening;
    const own = opensSource(n - 1) ? [] : [held(arg, flag)];
    if (flag === "-i") return [...own, ...(n === lastInput ? beforeOutput : cap)];
    if (n === lastOutput) return [...plan.overrides, ...own];
    return n > lastInput && args[n]?.startsWith("{output}") ? [...own, ...beforeOutput] : own;
  });
  return [
    ...(operator ? quietLog : []),
    ...(isPinned ? [] : threadArguments(threads)),
    ...(lastInput === 0 ? beforeOutput : []),
    ...body,
  ];
}

/** The folders that must be there before it runs: ffmpeg makes none, except those of a pattern. */
export function outputFolders(plan: CommandPlan): string[] {
  const named = plan.command.args
    .filter((arg) => arg.startsWith("{output}/"))
    .map((arg) => fill(plan, arg, "").replace(/\/[^/]*(%.*)?$/s, ""))
    .filter((folder) => !folder.split(/[/\\]/).includes(".."));
  return [...new Set([outputFolder, ...named])];
}
