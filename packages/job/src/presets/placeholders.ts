// `{name}` in a command's arguments stands for a file or a value. `{{name}}` is that text itself, and `%{name}` is
// left to ffmpeg's drawtext filter.

const placeholder = /\{\{([a-z]\w*)\}\}|(?<!%)\{([a-z]\w*)\}/gi;

export function isPlaceholderName(name: string): boolean {
  return /^[a-z]\w{0,63}$/i.test(name);
}

export function placeholdersIn(args: string[]): string[] {
  const names = args.flatMap((arg) => [...arg.matchAll(placeholder)].flatMap(([, , name]) => name ?? []));
  return [...new Set(names)];
}

/** Makes text into an argument that ffmpeg gets as it is. */
export function escapePlaceholders(text: string): string {
  return text.replace(/(?<!%)\{[a-z]\w*\}/gi, "{$&}");
}

/** `valueFor` is also given the argument's text before the placeholder. */
export function fillPlaceholders(arg: string, valueFor: (name: string, before: string) => string): string {
  return arg.replace(placeholder, (_, literal: string | undefined, name: string, at: number) =>
    literal ? `{${literal}}` : valueFor(name, arg.slice(0, at)),
  );
}
