import { priorities, type QueueDepth } from "@ffleet/job";
import { canTry, chooseRoute, fit } from "@ffleet/routing";
import { countJobs } from "../jobs/list.ts";
import { readRoutes } from "../lanes/snapshot.ts";
import type { Store } from "../store.ts";
import { pausedPriorities } from "./pauses.ts";
import { listHosts } from "./workers.ts";

/** Its cost does not depend on how deep the queues are. */
export async function queueDepths(store: Store): Promise<QueueDepth[]> {
  const [routes, hosts, paused] = await Promise.all([
    readRoutes(store),
    listHosts(store),
    pausedPriorities(store),
  ]);
  // A preset that is busy to its maxRunning is work in hand, and no lack.
  const unroutable = routes.filter(({ needs }) =>
    hosts.every(({ abilities, troubles }) => !canTry(fit(needs, abilities, { ...troubles, features: {} }))),
  );
  return Promise.all(
    priorities.map(async (priority) => {
      const head = chooseRoute(routes, (route) => route.priority === priority)?.head.job;
      const [{ waiting, running, suspended }, { seconds, next }] = await Promise.all([
        countJobs(store, { priority }),
        store.run<{ seconds: number; next?: string }>("front-of-queue", { priority, head }),
      ]);
      return {
        priority,
        waiting,
        running,
        suspended,
        unroutable: unroutable.reduce(
          (sum, route) => sum + (route.priority === priority ? route.jobs : 0),
          0,
        ),
        oldestSeconds: seconds,
        paused: paused.includes(priority),
        next,
      };
    }),
  );
}
