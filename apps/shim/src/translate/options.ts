import { type Option, words } from "./command-line.ts";
import { type Files, mayNameFile, pathOf, splitPath } from "./files.ts";
import { translateGraph } from "./filters.ts";
import { NotAJob } from "./not-a-job.ts";

const graphs = words("vf af filter filter_complex lavfi");

/** Text that is only ever written into the output. */
const labels = words(`metadata program stream_group var_stream_map hls_base_url segment_list_entry_prefix
  utc_timing_url adaptation_sets`);

/** Names of further files, which the muxer puts beside its output. */
const neighbours = words(`master_pl_name hls_fmp4_init_filename hls_master_name init_seg_name media_seg_name
  single_file_name`);

const local: [reason: string, names: RegExp][] = [
  ["keeps a log between passes", /^(pass|passlogfile)$/],
  ["uses a device", /^(hwaccel|init_hw_device|\w+_device)$/],
  ["is for live output, and a job's appears only at its end", /^(re|readrate)$/],
  ["uses the local time", /^strftime/],
  [
    "uses further files",
    /^(report|vstats|psnr|dump_attachment|[fvas]?pre|stats_(enc|mux)_\w+|print_graphs\w*|hls_enc|enable_drefs|ifo_palette)$/,
  ],
];

const hardwareCodec = /_(nvenc|cuvid|vaapi|qsv|videotoolbox|amf|v4l2m2m|omx|vulkan|rkmpp|mediacodec)$/;

/** An option's arguments in the job. */
export function translateOption({ flag, name, value }: Option, files: Files): string[] {
  // Since ffmpeg 7, `-/filter:v file` is how any option takes its value from a file.
  if (value !== undefined && /^\/|^filter\w*_script$/.test(name)) {
    const inline = (text: string) => text.replace(/\/|_script/, "");
    if (!graphs.has(inline(name))) throw new NotAJob(`${flag} reads a file`);
    return [inline(flag), translateGraph(files.read(pathOf(value)), files)];
  }
  const [reason] = local.find(([, names]) => names.test(name)) ?? [];
  if (reason) throw new NotAJob(`${flag} ${reason}`);
  if (value === undefined) return [flag];
  if (graphs.has(name)) return [flag, translateGraph(value, files)];
  if (name === "attach") {
    // The attachment is named after its file.
    const [folder, file] = splitPath(pathOf(value));
    return [flag, files.declareFolder(folder, (name) => name === file) + file];
  }
  if (labels.has(name) || (neighbours.has(name) && !value.includes("/"))) return [flag, value];

  if (/^(c|[va]?codec)$/.test(name) && hardwareCodec.test(value)) throw new NotAJob(`${value} uses a device`);
  if (name === "hls_flags" && value.includes("append_list")) throw new NotAJob("it appends to a playlist");
  // Such as `-x264-params stats=log:pass=1`.
  const pairs = /(params|opts|_options)$/.test(name) ? value.split(":").map((pair) => pair.split("=")) : [];
  if (
    neighbours.has(name) ||
    [[name, value], ...pairs].some(([key = "", text = ""]) => mayNameFile(key, text))
  )
    throw new NotAJob(`${flag} may name a file`);
  return [flag, value];
}
