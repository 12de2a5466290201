// Runs the media tests, or a command, with another ffmpeg first on PATH: `node scripts/ffmpeg.mjs 7.1 [command...]`.
// The programs are Debian's own, unpacked with their libraries into a cache. That needs apt, but not root.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const suites = { 5.1: "bookworm", 7.1: "trixie", 9: "sid" };

const mediaTests = ["npx", "vitest", "run", "test/media"];

const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** Unpacks a suite's packages, and all that they depend on, into `tree`. */
function unpack(suite, packages, tree) {
  const apt = join(tree, "apt");
  for (const folder of ["lists/partial", "archives/partial"])
    mkdirSync(join(apt, folder), { recursive: true });
  const sources = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split("\n");
  const mirror = sources.find((source) => source.endsWith("/debian/"));
  if (!mirror) throw new Error("apt has no Debian mirror among its sources");
  const keys = "/usr/share/keyrings/debian-archive-keyring.gpg";
  writeFileSync(join(apt, "sources.list"), `deb [signed-by=${keys}] ${mirror} ${suite} main\n`);
  writeFileSync(join(apt, "status"), "");
  const options = Object.entries({
    "Dir::Etc::SourceList": join(apt, "sources.list"),
    "Dir::Etc::SourceParts": "-",
    "Dir::State": apt,
    "Dir::State::status": join(apt, "status"),
    "Dir::Cache": apt,
    "APT::Sandbox::User": "root",
    "Debug::NoLocking": "true",
  }).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
  run("apt-get", ...options, "-qq", "update");
  run("apt-get", ...options, "-qq", "install", "--download-only", "--no-install-recommends", ...packages);
  for (const file of readdirSync(join(apt, "archives")).filter((name) => name.endsWith(".deb")))
    run("dpkg-deb", "--extract", join(apt, "archives", file), tree);
  rmSync(apt, { recursive: true });
}

/** Writes copies of the tree's programs that run on the tree's own libraries, as installed ones would. */
function writePrograms(tree) {
  const triplet = readdirSync(join(tree, "usr/lib")).find((name) => name.includes("-linux-gnu"));
  const folders = ["lib", "usr/lib"].map((lib) => join(tree, lib, triplet)).filter(existsSync);
  const [loader] = folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.startsWith("ld-linux"))
      .map((name) => join(folder, name)),
  );
  const libraries = folders
    .flatMap((folder) => ["", "pulseaudio", "blas", "lapack", "libproxy"].map((sub) => join(folder, sub)))
    .filter(existsSync);
  const path = libraries.join(":");
  const patchelf = (...args) => run(loader, "--library-path", path, join(tree, "usr/bin/patchelf"), ...args);
  function patch(from, to, ...changes) {
    patchelf(...changes, "--output", `${to}.new`, from);
    renameSync(`${to}.new`, to);
  }
  // A library with a search path of its own would not use the program's.
  for (const folder of libraries) {
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    for (const file of files.map(({ name }) => join(folder, name)).filter((name) => /\.so[.\d]*$/.test(name)))
      if (patchelf("--print-rpath", file).trim()) patch(file, file, "--remove-rpath");
  }
  mkdirSync(join(tree, "patched"), { recursive: true });
  for (const name of ["ffmpeg", "ffprobe"]) {
    const changes = ["--set-interpreter", loader, "--force-rpath", "--set-rpath", path];
    patch(join(tree, "usr/bin", name), join(tree, "patched", name), ...changes);
  }
}

function install(suite) {
  const tree = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ffleet", `ffmpeg-${suite}`);
  const programs = join(tree, "patched");
  if (existsSync(join(programs, "ffprobe"))) return programs;
  if (!existsSync(join(tree, "usr/bin/ffprobe")) || existsSync(join(tree, "apt"))) {
    console.error(`Unpacking the ffmpeg of Debian ${suite} into ${tree} ...`);
    rmSync(tree, { recursive: true, force: true });
    unpack(suite, ["ffmpeg", "patchelf"], tree);
  }
  writePrograms(tree);
  return programs;
}

const [version, ...rest] = process.argv.slice(2);
if (!Object.hasOwn(suites, version)) {
  console.error(
    `Usage: node scripts/ffmpeg.mjs <${Object.keys(suites).join("|")}> [command... | Vitest's options...]`,
  );
  process.exit(2);
}
const [program, ...args] = /^[^-]/.test(rest[0] ?? "") ? rest : [...mediaTests, ...rest];
const PATH = install(suites[version]) + delimiter + process.env.PATH;
const env = { ...process.env, PATH, FFMPEG_PATH: undefined, FFPROBE_PATH: undefined };
process.exit(spawnSync(program, args, { stdio: "inherit", env }).status ?? 1);
