import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { link } from "./link.ts";

const commands = readdirSync(new URL("commands", import.meta.url)).map((file) => file.replace(".lua", ""));

// luacheck sees one file at a time, so it cannot tell.
test.each(commands)("the includes of %s offer all that is asked of them", (command) => {
  const script = link(command);
  let found = 0;
  expect(script).not.toContain("require(");
  for (const [, name, source = ""] of script.matchAll(
    /^local ([A-Z]\w+)\ndo\n(.*?^\1 = (M$|\{[^\n]*\}$|\{\n.*?^\}$))/gms,
  )) {
    const definitions = source.match(/^(function M\.\w+|M\..* =|\w+ = (\{ \w+)?)/gm)?.join() ?? "";
    const asked = [
      ...script.matchAll(new RegExp(`\\b${name}\\.(\\w+)`, "g")),
      ...source.matchAll(/\bM\.(\w+)/g),
    ];
    for (const [, field] of asked) expect(definitions.match(/\w+/g), `${name}.${field}`).toContain(field);
    found += 1;
  }
  expect(found).toBe(script.match(/^local [A-Z]\w+\ndo$/gm)?.length ?? 0);
});
