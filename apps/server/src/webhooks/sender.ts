import { FleetError } from "@ffleet/job";
import {
  catchUp,
  hasTokenWebhooks,
  loadWebhookWorker,
  type Outcome,
  type Webhook,
  type WebhookQueue,
  type WebhookWorker,
  wantWebhooks,
} from "@ffleet/queue";
import { Loop } from "@ffleet/service";
import { Counter } from "prom-client";
import type { ServerContext } from "../context.ts";
import type { Endpoint } from "./endpoint.ts";
import { nextStep } from "./next-step.ts";
import { toTokenReceivers } from "./token-receivers.ts";

/** Standard Webhooks recommends 15 to 30 s. */
const timeoutMs = 30_000;

/** Delivers the queued webhooks at least once each. Any number of servers may do so together. */
export class WebhookSender {
  readonly #context: ServerContext;
  readonly #endpoint: Endpoint | undefined;
  readonly #inFlight = new Set<AbortController>();
  readonly #upkeep: Loop;
  readonly #tries: Counter<"outcome">;
  readonly #workers = new Map<string, WebhookWorker>();
  #isStopping = false;

  /** `endpoint` is the operator's, if there is one. */
  constructor(context: ServerContext, endpoint: Endpoint | undefined) {
    this.#context = context;
    this.#endpoint = endpoint;
    this.#upkeep = new Loop(1000, () => this.#keepUp(), this.#onError);
    this.#tries = new Counter({
      name: "ffleet_webhook_deliveries_total",
      help: "Tries at delivering a webhook.",
      labelNames: ["outcome"],
      registers: [context.registry],
    });
    for (const outcome of ["delivered", "retried", "abandoned"]) this.#tries.inc({ outcome }, 0);
  }

  /** Once it resolves, every job that ends gets its webhook, provided that Redis is up. */
  async start(): Promise<void> {
    if (this.#endpoint) await wantWebhooks(this.#context.store).catch(this.#onError);
    this.#upkeep.wake();
  }

  /** Deliveries under way are cut short, and are due again soon. */
  async stop(): Promise<void> {
    await this.#upkeep.stop();
    this.#isStopping = true;
    const closed = Promise.all([...this.#workers.values()].map((worker) => worker.close()));
    for (const controller of this.#inFlight) controller.abort(new Error("the server is stopping"));
    await closed;
  }

  async #keepUp(): Promise<void> {
    const { store, tokens } = this.#context;
    const endpoint = this.#endpoint;
    if (endpoint) {
      await wantWebhooks(store);
      await this.#work("webhooks", (webhook) => this.#send(endpoint, webhook));
    }
    if (await hasTokenWebhooks(store))
      await this.#work("token-webhooks", toTokenReceivers(tokens, this.#send.bind(this)));
    // Workers catch up too, but a cancelled job may be left to a worker that has died, and was the last.
    if (this.#workers.size > 0) await catchUp(store);
  }

  /** Starts a queue's worker, or has it carry on after an error. */
  async #work(queue: WebhookQueue, deliver: (webhook: Webhook) => Promise<Outcome>): Promise<void> {
    const { WebhookWorker } = await loadWebhookWorker();
    const worker =
      this.#workers.get(queue) ?? new WebhookWorker(this.#context.store, queue, deliver, this.#onError);
    this.#workers.set(queue, worker);
    await worker.resume();
  }

  async #send(endpoint: Endpoint, webhook: Webhook): Promise<Outcome> {
    if (this.#isStopping) return { isPutOff: true, quietMs: 0 };
    const { log } = this.#context;
    const { job, tries } = webhook;
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(new Error("it did not answer in time")), timeoutMs);
    this.#inFlight.add(controller);
    const answer = await endpoint.deliver(webhook, controller.signal).finally(() => {
      clearTimeout(timer);
      this.#inFlight.delete(controller);
    });
    const { outcome, retryInMs, quietMs } = nextStep(answer, tries, Math.random());
    this.#tries.inc({ outcome });
    const level = ({ delivered: "debug", retried: "warn", abandoned: "error" } as const)[outcome];
    log[level]({ job: job.id, to: endpoint.origin, tries, problem: answer.problem }, `webhook ${outcome}`);
    if (quietMs === Infinity)
      log.error(
        { to: endpoint.origin },
        "the webhook receiver answered 410 Gone, so webhooks are stopped; restart the server to send them again",
      );
    return { problem: answer.problem, retryInMs, quietMs };
  }

  /** Trouble with Redis passes, and the webhooks are still there afterwards. */
  readonly #onError = (error: unknown): void => {
    if (!(error instanceof FleetError)) this.#context.log.error({ err: error }, "unexpected error");
  };
}
