/** A chain of filters, and the label of its end. */
export interface Branch {
  filters: string[];
  label: string;
}

/** One filter graph that has each chain. Chains that begin alike share those filters, and split where they differ. */
export function sharedGraph(input: string, chains: Branch[]): string {
  let count = 0;

  /** A step may be a graph, whose own labels must not meet those of another copy of it. */
  function relabel(step: string): string {
    const copy = count++;
    return step.replace(/\[(\w+)\]/g, `[$1_${copy}]`);
  }

  function grow(from: string, branches: Branch[], depth: number): string[] {
    const steps: string[] = [];
    const nextOf = ({ filters }: Branch) => filters[depth + steps.length];
    const [first] = branches;
    if (!first) return [];
    for (
      let step = nextOf(first);
      step && branches.every((branch) => nextOf(branch) === step);
      step = nextOf(first)
    ) {
      steps.push(step);
    }
    const chain = steps.map(relabel);
    if (branches.length === 1) return [`[${from}]${chain.join(",") || "null"}[${first.label}]`];

    const ways = new Map<string | Branch, Branch[]>();
    for (const branch of branches) {
      const way = nextOf(branch) ?? branch;
      ways.set(way, [...(ways.get(way) ?? []), branch]);
    }
    const forks = Array.from(ways.values(), (group) => ({ group, label: `fork${count++}` }));
    const split = `split=${forks.length}${forks.map(({ label }) => `[${label}]`).join("")}`;
    const rest = forks.flatMap(({ group, label }) => grow(label, group, depth + steps.length));
    return [`[${from}]${[...chain, split].join(",")}`, ...rest];
  }

  return grow(input, chains, 0).join(";");
}
