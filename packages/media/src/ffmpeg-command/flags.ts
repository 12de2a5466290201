// What can be told of a command from its flags alone.

/** A flag without its stream specifier, which ffmpeg allows after any, as in `-vf:0`. */
export const bare = (flag = "") => flag.replace(/:.*/s, "");

export const filterFlag = /^-([va]f|lavfi|filter|filter_complex)$/;

export const threadsFlag = /^-(threads|filter(_complex)?_threads)$/;

/** The values given to the flags that match. */
export function valuesOf(args: string[], flag: RegExp): string[] {
  return args.filter((_, n) => flag.test(bare(args[n - 1])));
}

export function encodersIn(args: string[]): string[] {
  return valuesOf(args, /^-(c|[vas]?codec)$/);
}

export function copiesAll(args: string[]): boolean {
  return args.some((arg) => /^-(c|codec)$/.test(arg)) && encodersIn(args).every((name) => name === "copy");
}

/** Flags and filters by which an output may rightly be shorter than its input. */
export function mayShorten(args: string[]): boolean {
  const flags = args.map((arg) => bare(arg));
  const beforeInputs = flags.slice(0, Math.max(0, args.lastIndexOf("-i")));
  return (
    beforeInputs.some((flag) =>
      /^-(sseof|r|framerate|itsscale|itsoffset|f|ar|ac|discard|skip_frame)$/.test(flag),
    ) ||
    flags.some((flag) => /^-(t|to|ss|fs|shortest|[va]?frames|.*script.*|\/.+)$/.test(flag)) ||
    /trim|select|setpts|setts|tempo|setrate|silenceremove|rubberband|thumbnail|tile|decimate|pic\b|palettegen|shortest/.test(
      valuesOf(args, /^-([va]f|lavfi|filter.*|bsf.*)$/).join(),
    )
  );
}
