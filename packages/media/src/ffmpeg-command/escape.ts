import { filterFlag } from "./flags.ts";

// ffmpeg takes one layer of quotes and backslashes off a filter graph, and another off each filter's options.

const escaped = (text: string) => text.replace(/[^\w\u0080-\uffff]/g, "\\$&");

/** Reads one layer, from its last separator on. */
function unwrap(text: string, separators: string): { token: string; isQuoted: boolean } {
  let [token, isQuoted] = ["", false];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === "'") isQuoted = !isQuoted;
    else if (isQuoted) token += character;
    else if (character === "\\") token += text.charAt(++at);
    else token = separators.includes(character) ? "" : token + character;
  }
  return { token, isQuoted };
}

/** A backslash means nothing between quotes, so they are closed around the text. */
function wrap(text: string, { isQuoted }: { isQuoted: boolean }): string {
  return isQuoted ? `'${escaped(text)}'` : escaped(text);
}

/** Writes a value so that it is only text in the argument of a `bare` flag, which so far reads `before`. */
export function asText(value: string, flag: string, before: string): string {
  if (/^-.+(-params|opts)$/.test(flag)) return wrap(value, unwrap(before, ":"));
  if (!filterFlag.test(flag)) return value;
  const filter = unwrap(before, ",;");
  // drawtext has a third layer, in which `%{...}` is a function.
  const isExpanded = /\bdrawtext\b[^=]*=/.test(filter.token) && !/expansion=none/.test(filter.token);
  const option = unwrap(filter.token, ":");
  const text = isExpanded && /(^|=|\s)text=/.test(option.token) ? value.replace(/[\\%]/g, "\\$&") : value;
  return wrap(wrap(text, option), filter);
}
