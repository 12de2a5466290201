import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  cgroupCap,
  detectCores,
  detectMemory,
  memoryLimit,
  openJobCgroup,
  unmountedPoints,
} from "./index.ts";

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
    "/proc/meminfo": "MemTotal:       33554432 kB\nMemAvailable:   16777216 kB",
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

const twoCpus = { ...underV2, "/sys/fs/cgroup/pod/cpu.max": "200000 100000" };

test.each([
  ["the host's", {}, 16_384, 32_768],
  ["a v2 limit", { ...underV2, "/sys/fs/cgroup/pod/memory.max": `${2 ** 30}` }, 1024, 1024],
  ["a v1 limit", { ...inDockerV1, "/sys/fs/cgroup/memory/memory.limit_in_bytes": `${2 ** 31}` }, 2048, 2048],
  ["a quarter of the cores, and no limit", twoCpus, 4096, 32_768],
  [
    "a quarter of the cores, and a limit",
    { ...twoCpus, "/sys/fs/cgroup/pod/memory.max": `${2 ** 33}` },
    8192,
    8192,
  ],
])("memory: %s", async (_, files, budgeted, limit) => {
  const read = machine(files);
  expect(detectMemory(await detectCores(read), [], read)).toBe(Math.floor((budgeted - 150) * 2 ** 20 * 0.8));
  expect(memoryLimit([], read)).toBe((limit - 150) * 2 ** 20);
});

test("the job cgroup leaves the worker a core, or a tenth of one on a small host", () => {
  expect([1, 3, 4, 16].map(cgroupCap)).toEqual([0.9, 2.9, 3, 15]);
});

/** A made-up v2 hierarchy, in which the worker is in `unit`. */
function hierarchy(files) {
  const top = mkdtempSync(join(tmpdir(), "ff-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const write = (name, text) => {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const read = machine({ "/proc/self/mountinfo": v2(top), "/proc/self/cgroup": "0::/unit" });
  return {
    write,
    open: (name) => openJobCgroup(name, 1.9, read),
    text: (name) => readFileSync(join(top, name), "utf8"),
  };
}

const busy = (name) => ({
  [`${name}/cgroup.type`]: "domain",
  [`${name}/cgroup.procs`]: "42\n",
  [`${name}/cgroup.subtree_control`]: "",
});

test("a v2 job cgroup is capped through cpu.max, and takes processes through cgroup.procs", () => {
  const { open, write, text } = hierarchy({ "jobs/cpu.max": "", "jobs/cgroup.procs": "" });
  const cgroup = open("jobs");
  write("jobs/cgroup.procs", "");
  cgroup.adopt(42);
  expect([text("jobs/cpu.max"), text("jobs/cgroup.procs")]).toEqual(["190000 100000", "42"]);
  expect(() => openJobCgroup("jobs", 1, machine())).toThrow("this system has no cgroups");
});

test("the worker leaves its own v2 cgroup before it gives that one's children the cpu controller", () => {
  const { open, text } = hierarchy({ ...busy("unit"), "unit/ffleet-worker/cgroup.procs": "" });
  // Only a kernel would now make cpu.max appear.
  expect(() => open("./jobs")).toThrow("unit/jobs/cpu.max");
  expect([text("unit/ffleet-worker/cgroup.procs"), text("unit/cgroup.subtree_control")]).toEqual([
    "42",
    "+cpu",
  ]);
});

test("a v2 cgroup that would refuse ffmpeg stops the worker at its start", () => {
  const { open, text } = hierarchy({ ...busy("other"), "closed/cpu.max": "" });
  expect(() => open("other/jobs")).toThrow("other holds processes of its own");
  expect(text("other/cgroup.subtree_control")).toBe("");
  expect(() => open("closed")).toThrow("no process can be moved into it");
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
