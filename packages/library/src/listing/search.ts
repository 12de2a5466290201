/** Without case, accents and punctuation, so that "Grey's" is found by "greys" and "Spider-Man" by "spiderman". */
function plain(text: string): string {
  const bare = text.normalize("NFKD").toLowerCase().replaceAll("&", "and");
  return bare.replace(/[^\p{L}\d]/gu, "");
}

/** Returns a test of whether some texts have each word of a search. */
export function searchFor(search = ""): (...texts: (string | number | null | undefined)[]) => boolean {
  const words = search
    .replace(/^\s*the\s+(?=\S)/i, "")
    .split(/[\s._]+/)
    .map(plain)
    .filter(Boolean);
  return (...texts) => {
    const found = words.length > 0 ? texts.map((text) => plain(String(text ?? ""))).join(" ") : "";
    return words.every((word) => found.includes(word));
  };
}
