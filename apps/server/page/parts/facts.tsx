import type { ComponentChildren } from "preact";

/** Names and their values. Those without a value are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  const facts = Object.entries(of).filter(([, value]) => value);
  return <dl class="facts">{facts.map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}
