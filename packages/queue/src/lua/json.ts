// Lua's JSON differs from JavaScript's in two ways.

/** It refuses half a character, which is what cutting a title at a fixed length may leave. */
export function toLuaJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash?: string) => backslash ?? "\uFFFD");
}

/** It has one kind of table, and an empty one comes back as an object. */
export type LuaList<T> = T[] | Record<string, never>;

export function toList<T>(list: LuaList<T>): T[] {
  return Array.isArray(list) ? list : [];
}
