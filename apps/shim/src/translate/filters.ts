import { words } from "./command-line.ts";
import { type Files, mayNameFile } from "./files.ts";
import { NotAJob } from "./not-a-job.ts";
import { readToken, writeToken } from "./tokens.ts";

/** The filters that read a file, with the options that may be given without their names, in order. */
const readers: Record<string, string[]> = {
  movie: ["filename"],
  amovie: ["filename"],
  subtitles: ["filename", "original_size", "fontsdir"],
  ass: ["filename", "original_size", "fontsdir"],
  drawtext: ["fontfile", "text", "textfile"],
  lut1d: ["file"],
  lut3d: ["file"],
  arnndn: ["model"],
  removelogo: ["filename"],
  curves: [],
  selectivecolor: [],
};

const fileOptions = words("filename fontfile textfile file model psfile");

/** With any option at all, these may use a file, a plug-in or a socket. */
const localWithOptions =
  words(`psnr ssim ssim360 xpsnr vmafmotion libvmaf signature sendcmd asendcmd cellauto life
  cover_rect find_rect fieldhint fsync nnedi sofalizer sr derain asr ocr ocv whisper frei0r frei0r_src ladspa lv2`);

/** These do so by default, or need a device. */
const local = /^(vidstab|dnn_|a?zmq$|hw|libplacebo$|opencl)|_(opencl|vaapi|cuda|npp|qsv|vulkan|vt|amf)$/;

const [graphStops, optionStops] = ["[],;", ":"];

/** A filter's options, with the job's name for each file. It is `text` itself if there is none. */
function translateOptions(filter: string, text: string, files: Files): string {
  const unnamed = [...(readers[filter] ?? [])];
  const options: string[] = [];
  let hasFile = false;
  for (let rest = text; rest !== ""; ) {
    const [prefix = "", given] = /^\s*([\w./-]+)\s*=/.exec(rest) ?? [];
    const read = readToken(rest.slice(prefix.length), optionStops);
    rest = read.rest.slice(1);
    let value = read.token;
    const key = given ?? unnamed.shift() ?? "";
    const isShortForm = key === (filter === "arnndn" ? "m" : "f") && !filter.endsWith("movie");
    if (filter in readers && (fileOptions.has(key) || isShortForm)) {
      if (key === "textfile") assertTimeless(files.read(value));
      value = filter.endsWith("movie") ? files.declareMedia(value) : files.declare(value);
      hasFile = true;
    } else if (key === "fontsdir") {
      value = files.declareFolder(value.replace(/\/?$/, "/"), (name) => !name.startsWith("."));
      hasFile = true;
    } else if (key === "text") assertTimeless(value);
    else if (/^\/|^reload$/.test(key) || mayNameFile(key, value))
      throw new NotAJob(`the filter ${filter} may use a file for ${key || value}`);
    options.push(prefix + writeToken(value, `${optionStops}=`));
  }
  return hasFile ? options.join(":") : text;
}

function assertTimeless(text: string): void {
  if (text.includes("localtime")) throw new NotAJob("it draws the local time");
}

/** A filter graph, with the job's name for each file that it reads. */
export function translateGraph(graph: string, files: Files): string {
  let translated = "";
  for (let rest = graph; rest !== ""; ) {
    const [between = ""] = /^(?:\[[^\]]*\]|[\s,;])*/.exec(rest) ?? [];
    const start = rest.slice(between.length);
    const name = readToken(start, "=,;[");
    const filter = name.token.replace(/@.*/s, "");
    if (local.test(filter)) throw new NotAJob(`the filter ${filter} uses this machine's files or devices`);
    const { token, rest: after } = name.rest.startsWith("=")
      ? readToken(name.rest.slice(1), graphStops)
      : { token: "", rest: name.rest };
    if (after === rest) throw new NotAJob("its filter graph cannot be read");
    if (token && localWithOptions.has(filter)) throw new NotAJob(`the filter ${filter} may use a file`);
    const options = translateOptions(filter, token, files);
    translated +=
      options === token
        ? rest.slice(0, rest.length - after.length)
        : `${between}${name.token}=${writeToken(options, graphStops)}`;
    rest = after;
  }
  return translated;
}
