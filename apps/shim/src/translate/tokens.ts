// Filter graphs, filters' options and concat lists share one way of quoting: that of libavutil's `av_get_token`.

export const whitespace = " \n\t\r";

/** Reads up to the first of `stops` that is neither quoted nor escaped. `rest` begins with that character. */
export function readToken(text: string, stops: string): { token: string; rest: string } {
  let at = text.search(/[^ \n\t\r]|$/);
  let token = "";
  /** Whitespace at the end is dropped, unless it was quoted or escaped. */
  let kept = 0;
  while (at < text.length && !stops.includes(text.charAt(at))) {
    const character = text.charAt(at++);
    if (character === "\\" && at < text.length) {
      token += text.charAt(at++);
      kept = token.length;
    } else if (character === "'") {
      const close = text.indexOf("'", at);
      token += text.slice(at, close < 0 ? undefined : close);
      at = close < 0 ? text.length : close + 1;
      if (close >= 0) kept = token.length;
    } else token += character;
  }
  return { token: token.slice(0, kept) + token.slice(kept).replace(/[ \n\t\r]+$/, ""), rest: text.slice(at) };
}

/** The text that `readToken` reads as `token`. */
export function writeToken(token: string, stops: string): string {
  return token.replace(/\W/g, (character) =>
    `\\'${whitespace}${stops}`.includes(character) ? `\\${character}` : character,
  );
}
