export { queueDepths } from "./fleet/depths.ts";
export { answerHostCalls, HostCalls, type ProbeRequest, probeMs } from "./fleet/host-calls.ts";
export { type KnownHosts, knownHosts, knownPresets, rememberHost } from "./fleet/known-hosts.ts";
export { exclusively } from "./fleet/locks.ts";
export { pausedPriorities, resume, setPause } from "./fleet/pauses.ts";
export { RootRecords } from "./fleet/roots.ts";
export { answerSurveys, survey } from "./fleet/surveys.ts";
export { readTimeline, type TimelineEvent } from "./fleet/timeline.ts";
export * from "./fleet/tokens.ts";
export { countWakes, listenForWakes } from "./fleet/wake.ts";
export {
  advertise,
  listHosts,
  listWorkers,
  peersWithRoom,
  requestDrain,
  unlist,
  withdraw,
} from "./fleet/workers.ts";
export { addJobs } from "./jobs/add.ts";
export { catchUp } from "./jobs/catch-up.ts";
export { deleteJob, purge, replay, requestCancel, setPriority } from "./jobs/control.ts";
export { type Inspection, inspectJob } from "./jobs/inspect.ts";
export { countDeadLetters, countJobs, listIds, newestDeadLetters } from "./jobs/list.ts";
export { LogWriter, readLog } from "./jobs/log.ts";
export { lookUpJobs, readJobs } from "./jobs/read.ts";
export { forgetExpired } from "./jobs/retention.ts";
export { readSignatures, renewSignatures } from "./jobs/signatures.ts";
export { type QueueSnapshot, readRoutes, readSnapshot } from "./lanes/snapshot.ts";
export { listTenants, readTenant, setTenant } from "./lanes/tenants.ts";
export { JobLease } from "./leasing/job-lease.ts";
export { type Lease, LeaseLost } from "./leasing/lease.ts";
export { Leaser } from "./leasing/leaser.ts";
export {
  areCheckpointsShared,
  forgetStaging,
  postponeStaging,
  type StagingNote,
  takeAbandonedStaging,
} from "./leasing/staging.ts";
export { TaskLease } from "./leasing/task-lease.ts";
export { mendEntries } from "./migration/mend-entries.ts";
export { MigratingStore as Store } from "./migration/migrating-store.ts";
export { isFull, lackOfMemory, type RedisFacts, readRedisFacts } from "./redis/facts.ts";
export { howToSet } from "./redis/suitability.ts";
export { countWebhooks, hasTokenWebhooks, wantWebhooks } from "./webhooks/webhooks.ts";
export type { Outcome, Webhook, WebhookQueue, WebhookWorker } from "./webhooks/worker.ts";

// Only the server needs Bull Board and BullMQ's classes, so they are loaded on demand.
export const loadWebhookWorker = () => import("./webhooks/worker.ts");
export const loadBoard = () => import("./board/board.ts");
export { setFocus } from "./fleet/focus.ts";
export { linkSecret } from "./fleet/link-secret.ts";
export * from "./fleet/uploads.ts";
