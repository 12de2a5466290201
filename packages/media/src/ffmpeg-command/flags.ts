// What can be told of a command from its flags alone.

export const filterFlag = /^-([va]f|lavfi|filter(_complex|:.+)?)$/;

export const threadsFlag = /^-(threads(:.+)?|filter(_complex)?_threads)$/;

/** The values given to the flags that match. */
export function valuesOf(args: string[], flag: RegExp): string[] {
  return args.filter((_, n) => flag.test(args[n - 1] ?? ""));
}

export function encodersIn(args: string[]): string[] {
  return valuesOf(args, /^-((c|codec)(:.+)?|[vas]codec)$/);
}

export function copiesAll(args: string[]): boolean {
  return valuesOf(args, /^-(c|codec)$/).length > 0 && encodersIn(args).every((name) => name === "copy");
}

/** Flags and filters by which an output may rightly be shorter than its input. */
export function mayShorten(args: string[]): boolean {
  const beforeInputs = args.slice(0, Math.max(0, args.lastIndexOf("-i")));
  return (
    beforeInputs.some((arg) =>
      /^-(sseof|r|framerate|itsscale|itsoffset|f|ar|ac|discard|skip_frame)(:|$)/.test(arg),
    ) ||
    args.some((arg) => /^-(t|to|ss|fs|shortest|[va]?frames(:.+)?|.*script.*|\/.+)$/.test(arg)) ||
    /trim|select|setpts|setts|tempo|setrate|silenceremove|rubberband|thumbnail|tile|decimate|pic\b|palettegen|shortest/.test(
      valuesOf(args, /^-([va]f|lavfi|filter.*|bsf.*)$/).join(),
    )
  );
}
