export { countDeadLetters, newestDeadLetters, type QueueDepth, queueDepths } from "./fleet/depths.ts";
export { exclusively, takeTurn } from "./fleet/locks.ts";
export { type PauseScope, pause, pausedPriorities, resume } from "./fleet/pauses.ts";
export { RootRecords } from "./fleet/roots.ts";
export { readTimelines, type Shift } from "./fleet/timeline.ts";
export { listenForWakes } from "./fleet/wake.ts";
export { advertise, listWorkers, offeredPresets, offerPresets, withdraw } from "./fleet/workers.ts";
export { addJobs } from "./jobs/add.ts";
export { collectDeadLetters, purge, replay } from "./jobs/dead-letters.ts";
export { countEndings, type Ending, releaseEnding, takeEndings, wantEndings } from "./jobs/endings.ts";
export { type Listing, listIds, readJobs } from "./jobs/list.ts";
export { cancelledError } from "./jobs/next-move.ts";
export { requestCancel, setPriority } from "./jobs/requests.ts";
export { settleLeftovers, sweepJobs } from "./jobs/sweep.ts";
export { JobLease } from "./leasing/job-lease.ts";
export { type Lease, LeaseLost } from "./leasing/lease.ts";
export { Leaser } from "./leasing/leaser.ts";
export { look, type Outlook } from "./leasing/outlook.ts";
export { PartLease } from "./leasing/part-lease.ts";
export { abandonedStaging, areCheckpointsShared, forgetStaging, postponeStaging } from "./leasing/staging.ts";
export { Store, type StoreOptions } from "./store.ts";

/** Only the server needs Bull Board, so it is loaded on demand. */
export const loadBoard = () => import("./board/board.ts");
export { answerSurveys, survey } from "./fleet/surveys.ts";
export { readRedisFacts } from "./redis/facts.ts";
