export { Affinity } from "./affinity.ts";
export { type Cores, detectCores } from "./cores.ts";
export { cgroupCap, type JobCgroup, openJobCgroup } from "./job-cgroup.ts";
export { detectMemory, memoryLimit } from "./memory.ts";
export { bootId, type Mount, readMounts, unmountedPoints } from "./mounts.ts";
export { renice } from "./nice.ts";
export { isAlive } from "./processes.ts";
export { Reaper } from "./reaper.ts";
