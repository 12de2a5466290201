import type { LogChunk } from "@ffleet/job";
import type { ProgressReport } from "./progress.ts";
import type { Sandbox } from "./sandbox.ts";

/** The ffmpeg and ffprobe of this host, and what they can do. */
export interface Installation {
  ffmpeg: string;
  ffprobe: string;
  /** The libraries with which each starts soonest. */
  preloads: Record<"ffmpeg" | "ffprobe", string[]>;
  version: string;
  /** From ffmpeg 7 on, decoding, filtering and encoding run side by side, whatever the thread flags say. */
  isPipelined: boolean;
  /** The options that it was configured with, such as `--enable-libsoxr`. */
  configuration: ReadonlySet<string>;
  encoders: ReadonlySet<string>;
  decoders: ReadonlySet<string>;
  filters: ReadonlySet<string>;
  /** Set where it runs the commands that jobs bring. */
  commands?: {
    /** Absent where they are trusted. */
    sandbox?: Sandbox;
    /** Whether a process can be held to some cores, whatever its threads. */
    canPin: boolean;
    /** The most that one may write. */
    maxBytes: number;
  };
}

export interface RunOptions {
  cwd?: string;
  /** What the tool reads as `pipe:0`, such as a filter graph that is too long for a command line. */
  stdin?: string;
  /** Kills this one run, whose call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The bytes that the tool needs, where it runs outside an encode and that is more than a probe's usual. */
  memory?: number;
  /** Set for a command that a job has brought. It runs in the host's sandbox, and logs what its arguments ask for. */
  foreign?: {
    /** The paths of the files in `cwd` that it may read, by name. */
    files: Map<string, string>;
    /** The name of the folder in `cwd` that it may write to. */
    writable: string;
    onLog?: (chunk: LogChunk) => void;
  };
  onProgress?: (progress: ProgressReport) => void;
  /** Sees every line, whereas a `Run` keeps only the last ones. */
  onStderr?: (line: string) => void;
  /** Takes ffprobe's answer line by line, for one too long to keep. The `Run` then holds none of it. */
  onStdout?: (line: string) => void;
}

/** A tool's run that ended with exit code 0. */
export interface Run {
  command: string[];
  /** ffprobe's answer. ffmpeg's stdout carries its progress, so it is empty there. */
  stdout: string;
  /** The end of stderr. */
  stderr: string;
  /** ffmpeg's last report. */
  progress: ProgressReport;
}

/** Serves one job's remote inputs at `http://` paths on loopback. */
export interface Relay {
  /** What lets a tool in. */
  readonly env: Record<string, string>;
  /** Changes whenever one of the job's reads gets further. */
  readonly progress: number;
  /** The same file, for this process. */
  file(path: string): { size: number; read: (offset: number, length: number) => Promise<Uint8Array> };
}

/**
 * How the steps of a job run media tools, one at a time. A call rejects with FFMPEG_FAILED, TIMEOUT or
 * NO_PROGRESS, or with the reason for which the job was stopped. That reason must be passed on untouched.
 */
export interface Tools {
  readonly installation: Installation;
  readonly relay?: Relay;
  /** For a job's work in this process: it waits while the job is suspended, and rejects once that is stopped. */
  ready?(): Promise<void>;
  ffmpeg(args: string[], options?: RunOptions): Promise<Run>;
  ffprobe(args: string[], options?: RunOptions): Promise<Run>;
}
