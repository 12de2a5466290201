import { NotAJob, NoWork } from "./not-a-job.ts";

export interface Option {
  /** As it was typed, such as `-c:v`. */
  flag: string;
  /** Without the dash and the stream specifier, such as `c`. */
  name: string;
  value?: string;
}

/** An input or an output, with the options that stand before it. */
export interface FileArguments {
  url: string;
  isInput: boolean;
  options: Option[];
}

export const words = (text: string) => new Set(text.trim().split(/\s+/));

const questions =
  words(`L license h ? help -help version -version buildconf formats muxers demuxers devices codecs
  decoders encoders bsfs protocols filters pix_fmts layouts sample_fmts dispositions colors sources sinks hwaccels`);

/** The options of ffmpeg 5.1 to 9 that take no value. Most can be turned off with `no`, as in `-nostdin`. */
const switches =
  words(`y n vn an sn dn re stats stdin report hide_banner ignore_unknown copy_unknown recast_media
  benchmark benchmark_all dump hex copyts start_at_zero xerror auto_conversion_filters debug_ts psnr vstats qphist
  accurate_seek shortest bitexact copyinkf find_stream_info autorotate autoscale force_fps fix_sub_duration
  fix_sub_duration_heartbeat display_hflip display_vflip print_graphs`);

/** Options whose value may be a dash and a word, as in `-movflags -faststart` or `-v -repeat`. */
const takesDashedWord = /flags2?$|^(disposition|v|loglevel|mpv_flags|partitions)$/;

/** Groups the arguments as ffmpeg does. `trailing` are the options after the last file. */
export function splitCommandLine(args: string[]): { files: FileArguments[]; trailing: Option[] } {
  const files: FileArguments[] = [];
  let options: Option[] = [];
  const rest = [...args];
  for (let flag = rest.shift(); flag !== undefined; flag = rest.shift()) {
    const [, name] = /^-([^:]+)/.exec(flag) ?? [];
    if (name === undefined || name === "i") {
      files.push({ url: name ? (rest.shift() ?? "") : flag, isInput: name === "i", options });
      options = [];
    } else if (questions.has(name)) throw new NoWork(`${flag} is a question`);
    else if (switches.has(name) || switches.has(name.replace(/^no/, ""))) options.push({ flag, name });
    else {
      const value = rest.shift();
      // An unknown switch would swallow the next option, and an input could then be taken for an output.
      if (name === "-" || value === undefined || (/^-[a-z/]/i.test(value) && !takesDashedWord.test(name)))
        throw new NotAJob(`it is not clear which value ${flag} takes`);
      options.push({ flag, name, value });
    }
  }
  return { files, trailing: options };
}

/** The last value that is given for an option. */
export function optionValue(options: Option[], ...names: string[]): string | undefined {
  return options.findLast(({ name }) => names.includes(name))?.value;
}
