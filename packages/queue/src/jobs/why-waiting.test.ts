import { expect, test } from "vitest";
import { whyWaiting } from "./why-waiting.ts";

test("a job that waits for a sick worker is told of its own root, and not of another", () => {
  const roots = ["beta", "acme"].map((name) => ({ path: `/srv/${name}` }));
  const host = {
    info: { name: "w", state: "sick", problem: "/srv/beta is away" },
    abilities: { roots, features: [], memory: 0 },
    troubles: { roots: Object.fromEntries(roots.map(({ path }) => [path, { problem: `${path} is away` }])) },
  };
  const places = [{ root: "/srv/acme", isWritten: true, outside: [] }];
  const job = { priority: "normal", needs: JSON.stringify({ places, features: [], memory: 0, space: {} }) };
  expect(whyWaiting({ hosts: [host], paused: [], tenants: {}, now: 0 })(job, {})).toBe(
    "w is sick: /srv/acme is away",
  );
});
