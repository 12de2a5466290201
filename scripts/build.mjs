// This also runs under plain npm (an install from git), where workspace packages are not linked. So it finds them
// by folder, and needs only the root's dependencies.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fieldCommentsFrom } from "./field-comments.mjs";
import { licencesOf, packagesIn } from "./licences.mjs";
import { manifest, root } from "./workspace.mjs";

const dist = join(root, "dist");

const workspaces = ["apps", "packages"].flatMap((kind) =>
  readdirSync(join(root, kind)).map((name) => `${kind}/${name}`),
);

/** The file behind each import of a workspace package. */
function workspaceEntries() {
  const entries = workspaces.flatMap((folder) => {
    const { name, exports = {} } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const files = typeof exports === "string" ? { ".": exports } : exports;
    return Object.entries(files).map(([path, file]) => [name + path.slice(1), `./${folder}/${file}`]);
  });
  return Object.fromEntries(entries);
}

/** The server's pages, with the few libraries that they use inside. */
function bundlePages(build) {
  return build({
    absWorkingDir: root,
    entryPoints: ["tsx", "html", "css", "svg"].map((extension) => `apps/server/page/*.${extension}`),
    outdir: join(dist, "page"),
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
  });
}

/** Puts the queue's Lua inside, so that a service can bundle the SDK in turn. */
const inlineLua = {
  name: "lua",
  setup(build) {
    build.onLoad({ filter: /queue.src.lua.files\.ts$/ }, ({ path }) => {
      const folder = dirname(path);
      const texts = readdirSync(folder, { recursive: true })
        .filter((name) => name.endsWith(".lua"))
        .map((name) => [name.replaceAll("\\", "/"), readFileSync(join(folder, name), "utf8")]);
      const table = JSON.stringify(Object.fromEntries(texts));
      return { contents: `const texts = ${table}; export const readLua = (path) => texts[path];` };
    });
  },
};

function bundleForNode(build, options) {
  return build({
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    metafile: true,
    mainFields: ["module", "main"],
    alias: workspaceEntries(),
    plugins: [inlineLua],
    ...options,
    // The S3 client imports bowser only in a browser.
    external: [...options.external, "bowser"],
  });
}

/**
 * A program has its libraries inside: loading their thousand files would more than double its start. Its chunks are
 * CommonJS, which is what V8 can cache the code of, and `starter` runs them from that cache.
 */
async function bundleProgram({ build, transform }, name, starter) {
  const result = await bundleForNode(build, {
    entryPoints: { [`${name}-main`]: `apps/${name}/src/main.ts` },
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.dirname": "__dirname" },
    // Only other systems than Linux load the first. Bull Board can show the second's queues too.
    external: ["systeminformation", "bull"],
    write: false,
  });
  // esbuild splits only ES modules.
  const asCommonJs = { format: "cjs", platform: "node", supported: { "dynamic-import": false } };
  mkdirSync(dist, { recursive: true });
  await Promise.all(
    result.outputFiles.map(async ({ path, text }) =>
      writeFileSync(path, (await transform(text, asCommonJs)).code),
    ),
  );
  await bundleForNode(build, {
    entryPoints: { [name]: "apps/cli/src/start.ts" },
    splitting: false,
    external: [],
    ...starter,
  });
  return result;
}

/** The shim starts once for every command, and Node starts a CommonJS file sooner. */
const commonJsStarter = {
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
};

/** An install has no lockfile, and the S3 client's parts would float to releases that need a newer Node. */
const awsSdk = /^(@aws|@aws-sdk|@smithy)\//;

/** What services import shares its libraries with them, so only the S3 client is inside. */
async function bundleImports(build) {
  const result = await bundleForNode(build, {
    entryPoints: {
      sdk: "packages/sdk/src/index.ts",
      testing: "packages/sdk/src/testing/index.ts",
      library: "packages/library/src/index.ts",
    },
    external: Object.keys(manifest.dependencies),
  });
  const stray = packagesIn([result]).find(({ name }) => !awsSdk.test(name));
  if (stray) throw new Error(`${stray.name} is imported, but is not among the root's dependencies`);
  return result;
}

/** A hash of the name, size and time of every file that the bundles are made from. */
function stampOfSources() {
  const folders = ["scripts", "apps/server/page", ...workspaces.map((folder) => `${folder}/src`)];
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of ["package.json", "pnpm-lock.yaml", ...files]) {
    const { size, mtimeMs } = statSync(join(root, file));
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  return hash.digest("hex");
}

/** Bundles the command, the SDK, the library and the pages, unless these very sources are bundled already. */
export async function bundle() {
  const stampFile = join(dist, ".sources");
  const stamp = stampOfSources();
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  const esbuild = await import("esbuild");
  const results = await Promise.all([
    bundlePages(esbuild.build),
    bundleProgram(esbuild, "cli"),
    bundleProgram(esbuild, "shim", commonJsStarter),
    bundleImports(esbuild.build),
  ]);
  writeFileSync(join(dist, "LICENSES.txt"), licencesOf(packagesIn(results)));
  writeFileSync(stampFile, stamp);
}

/** Writes the declarations of the SDK and the library, with workspace imports turned into relative ones. */
function declare() {
  const types = join(dist, "types");
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    cwd: root,
    stdio: "inherit",
  });
  const names = readdirSync(types, { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  const sourceOf = (name) => readFileSync(join(root, "packages", name.replace(/d\.ts$/, "ts")), "utf8");
  const withComments = fieldCommentsFrom(names.map(sourceOf));
  for (const name of names) {
    const file = join(types, name);
    const text = withComments(readFileSync(file, "utf8"))
      .replace(
        /"@ffleet\/(\w+)"/g,
        (_, name) => `"${relative(dirname(file), join(types, name, "src/index.js")).replaceAll("\\", "/")}"`,
      )
      .replace(/("\.[^"]*)\.ts"/g, '$1.js"');
    writeFileSync(file, text);
  }
}

export async function buildPackage() {
  rmSync(dist, { recursive: true, force: true });
  await bundle();
  declare();
}
