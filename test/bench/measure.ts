import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { inspect, processes } from "../support/processes.ts";

/** One figure, and the bound that it is held to, if any. */
export interface Finding {
  what: string;
  value: number;
  atMost?: number;
  atLeast?: number;
  detail?: string;
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function seconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Of this process and of its children that end meanwhile. */
export async function cpuSeconds(work: () => Promise<unknown>) {
  const [children, own] = [inspect(process.pid).childCpuSeconds, process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(own);
  return inspect(process.pid).childCpuSeconds - children + (user + system) / 1e6;
}

/** Runs each contender in turn, several times over, and gives the median of what each returns. */
export async function inTurns<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  rounds = Number(process.env.ROUNDS ?? 3),
) {
  const samples = Object.entries<() => Promise<number>>(contenders).map(([name, run]) => ({
    name,
    run,
    values: [],
  }));
  for (let round = 0; round < rounds; round++)
    for (const { run, values } of samples) values.push(await run());
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values)])) as Record<
    Name,
    number
  >;
}

/** A contender that times `work`, which writes into a folder that is emptied first. */
export function timed(folder: string, work: (folder: string) => Promise<unknown>) {
  return () => {
    rmSync(folder, { recursive: true, force: true });
    return seconds(() => work(folder));
  };
}

/** The highest sum of resident megabytes among a process and its descendants while `work` runs. */
export async function peakMegabytes(pid: number, work: Promise<unknown>) {
  let peak = 0;
  const sampler = setInterval(() => {
    const all = processes();
    const family = new Set([pid]);
    for (const member of family) for (const { pid, parent } of all) if (parent === member) family.add(pid);
    peak = Math.max(
      peak,
      all.reduce((sum, { pid, rssBytes }) => sum + (family.has(pid) ? rssBytes : 0), 0),
    );
  }, 1000);
  await work.finally(() => clearInterval(sampler));
  return peak / 2 ** 20;
}

export function megabytesIn(folder: string) {
  const files = readdirSync(folder).filter((name) => !name.startsWith("."));
  return files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 2 ** 20;
}

export const fixed = (value: number, digits = 1) => value.toFixed(digits);
