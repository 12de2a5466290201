import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cgroupCap, detectCores, detectMemory, openJobCgroup, unmountedPoints } from "./index.ts";

const v2 = (point = "/sys/fs/cgroup") => `30 1 0:26 / ${point} rw - cgroup2 cgroup2 rw`;
const v1 = (root) =>
  `31 1 0:27 ${root} /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n` +
  `32 1 0:28 ${root} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n${v2("/sys/fs/cgroup/unified")}`;

/** Eight cores with two threads each, where CPU n shares a core with n + 8. */
function machine(files = {}) {
  const siblings = Array.from({ length: 16 }, (_, cpu) => [
    `/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`,
    `${cpu % 8},${(cpu % 8) + 8}`,
  ]);
  const all = {
    ...Object.fromEntries(siblings),
    "/sys/devices/system/cpu/online": "0-15",
    "/proc/self/status": "Cpus_allowed_list:\t0-127",
    "/proc/meminfo": "MemAvailable:   16777216 kB",
    ...files,
  };
  return (path) => all[path];
}

const underV2 = { "/proc/self/mountinfo": v2(), "/proc/self/cgroup": "0::/pod/app" };
const inDockerV1 = {
  "/proc/self/mountinfo": v1("/docker/abc"),
  "/proc/self/cgroup": "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/",
  "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000",
};

test.each([
  ["hyperthreads do not count", {}, 8],
  ["affinity to both threads of two cores", { "/proc/self/status": "Cpus_allowed_list:\t0-1,8-9" }, 2],
  ["affinity to one thread of three cores", { "/proc/self/status": "Cpus_allowed_list:\t0,2,4" }, 3],
  ["a v2 quota", { ...underV2, "/sys/fs/cgroup/pod/app/cpu.max": "350000 100000" }, 3],
  [
    "a parent's v2 quota",
    {
      ...underV2,
      "/sys/fs/cgroup/pod/app/cpu.max": "max 100000",
      "/sys/fs/cgroup/pod/cpu.max": "200000 100000",
    },
    2,
  ],
  ["a quota under one core", { ...underV2, "/sys/fs/cgroup/cpu.max": "50000 100000" }, 1],
  ["a quota above the cores", { ...underV2, "/sys/fs/cgroup/cpu.max": "1200000 100000" }, 8],
  [
    "a v1 quota in a container",
    { ...inDockerV1, "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "400000" },
    4,
  ],
  ["no v1 quota", { ...inDockerV1, "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "-1" }, 8],
])("cores: %s", async (_, files, count) => {
  expect((await detectCores(machine(files))).count).toBe(count);
});

test.each([
  ["the host's", {}, 16_384],
  ["a v2 limit", { ...underV2, "/sys/fs/cgroup/pod/memory.max": `${2 ** 30}` }, 1024],
  ["a v1 limit", { ...inDockerV1, "/sys/fs/cgroup/memory/memory.limit_in_bytes": `${2 ** 31}` }, 2048],
])("memory: %s", (_, files, megabytes) => {
  expect(detectMemory([], machine(files))).toBe(Math.floor((megabytes - 150) * 2 ** 20 * 0.8));
});

test("the job cgroup leaves the worker a core, or a tenth of one on a small host", () => {
  expect([1, 3, 4, 16].map(cgroupCap)).toEqual([0.9, 2.9, 3, 15]);
});

test("a v2 job cgroup is capped through cpu.max, and takes processes through cgroup.procs", () => {
  const hierarchy = mkdtempSync(join(tmpdir(), "ff-"));
  onTestFinished(() => rmSync(hierarchy, { recursive: true }));
  mkdirSync(join(hierarchy, "jobs"));
  const files = ["cpu.max", "cgroup.procs"].map((name) => join(hierarchy, "jobs", name));
  for (const file of files) writeFileSync(file, "");

  openJobCgroup("jobs", 1.9, machine({ "/proc/self/mountinfo": v2(hierarchy) })).adopt(42);
  expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(["190000 100000", "42"]);
  expect(() => openJobCgroup("jobs", 1, machine())).toThrow("this system has no cgroups");
});

test("fstab tells which mounts are missing", () => {
  const fstab = [
    "UUID=1 / ext4 defaults 0 1",
    "# nas:/old /mnt/old nfs defaults",
    "/swapfile none swap sw",
    "UUID=2\t/mnt/disk/\text4 nofail",
    "  //nas/films /mnt/my\\040films cifs _netdev",
  ];
  const read = machine({ "/etc/fstab": fstab.join("\n"), "/proc/self/mountinfo": v2("/mnt/disk") });
  expect(unmountedPoints(read)).toEqual(["/mnt/my films"]);
});
