import {
  builtInPresets,
  newerFields,
  type OperatorPreset,
  operatorOptions,
  type Priority,
  type Root,
} from "@ffleet/job";

export interface HostRoot extends Root {
  /** Where `path` leads, if there is a link in it. */
  realPath?: string;
  isReadOnly?: boolean;
}

/** What a host can do while all is well. Hosts that are set up alike have equal abilities. */
export interface Abilities {
  roots: HostRoot[];
  /** Such as `preset web`, `option web.crf`, `field folders`, `encoder libx264`, `decoder hevc` and `filter zscale`. */
  features: string[];
  /** The operator's presets among the features, without their arguments. */
  presets: OperatorPreset[];
  /** The most bytes that one encode may take. */
  memory: number;
}

/** The abilities that a host has lost for now, each with the reason. */
export interface Troubles {
  /** By path. A root whose disk is full can still be read. */
  roots: Record<string, { problem: string; isReadable?: boolean }>;
  features: Record<string, string>;
  /** The disks that were too full for a job on this host, by mount point, with the bytes that may still be written to each. */
  disks: Record<string, { problem: string; spareBytes: number }>;
}

/** What a host would take now. */
export interface Offer {
  abilities: Abilities;
  troubles: Troubles;
  paused: Priority[];
}

/** A host that the fleet remembers. */
export interface KnownHost {
  abilities: Abilities;
  /** 0 while it is live. */
  awaySeconds: number;
}

export const deletesOutputs = "ability to delete outputs";

export const hasSandbox = "sandbox for commands";

interface Toolset {
  encoders: Iterable<string>;
  decoders: Iterable<string>;
  filters: Iterable<string>;
  /** Set where it runs the commands that jobs bring. */
  commands?: { sandbox?: unknown };
}

export function featuresOf(ffmpeg: Toolset, presets: OperatorPreset[]): string[] {
  const named = (kind: string, names: Iterable<string>) => [...names].map((name) => `${kind} ${name}`);
  const builtIn = Object.keys(builtInPresets).filter((name) => name !== "ffmpeg" || ffmpeg.commands);
  const options = Object.entries(builtInPresets).flatMap(([preset, { options }]) =>
    Object.keys(options.shape).map((option) => `${preset}.${option}`),
  );
  return [
    ...named("preset", [...builtIn, ...presets.map(({ name }) => name)]),
    ...named("option", [
      ...options,
      ...presets.flatMap((preset) =>
        Object.keys(operatorOptions(preset).shape).map((name) => `${preset.name}.${name}`),
      ),
    ]),
    ...named("field", newerFields),
    deletesOutputs,
    ...(ffmpeg.commands?.sandbox ? [hasSandbox] : []),
    ...named("encoder", ffmpeg.encoders),
    ...named("decoder", ffmpeg.decoders),
    ...named("filter", ffmpeg.filters),
  ];
}

/** The names of the features of one kind. */
export function namesOf(kind: "preset" | "encoder", { features }: Abilities): string[] {
  return features.flatMap((feature) =>
    feature.startsWith(`${kind} `) ? feature.slice(kind.length + 1) : [],
  );
}

/** How long jobs wait for a host that is away. */
const waitedForSeconds = 86_400;

export function isWaitedFor({ awaySeconds }: KnownHost): boolean {
  return awaySeconds < waitedForSeconds;
}
