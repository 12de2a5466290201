import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startServer } from "../support/server.ts";
import { useLibrary } from "./support.ts";

test("the server serves the library's files with Range, behind the token, and nothing else", async () => {
  const { rig, library, folder, out, add } = await useLibrary();
  const names = ["50% of #1? a\\b ..é (2002).mp4", "Moved/Other (2001).mp4"];
  const [path, other] = [await add(names[0], "playable"), await add(names[1], "playable")];
  await add("Show.S01E01.mkv");
  await library.scan(folder);
  const server = await startServer(rig, { FFLEET_LIBRARY: out });

  const { items, nextCursor } = (await server.get("/v1/library?limit=2")).body;
  expect(items).toMatchObject([{ path, status: "playable" }, { path: other }]);
  expect((await server.post("/v1/library/open", { series: "show" })).body).toMatchObject({ episodes: 1 });
  expect((await server.get(`/v1/library?cursor=${nextCursor}`)).body).toMatchObject({
    items: [{ series: "show", episode: 1, job: { priority: "high" } }],
    nextCursor: null,
  });

  expect((await server.get("/v1/library?series=The+Show")).body.items).toMatchObject([
    { job: { waitingReason: expect.stringContaining("worker") } },
  ]);

  const { url } = (await server.post("/v1/library/play", { id: items[0].id })).body;
  const part = await server.send(url, { headers: { range: "bytes=4-11" } });
  expect([part.status, part.headers.get("content-type")]).toEqual([206, "video/mp4"]);
  expect(Buffer.from(await part.arrayBuffer())).toEqual(readFileSync(path).subarray(4, 12));
  const beyond = await server.send(url, { headers: { range: "bytes=99999999-" } });
  expect([beyond.status, beyond.headers.get("content-range"), await beyond.json()]).toEqual([
    416,
    `bytes */${readFileSync(path).length}`,
    { error: { code: "INVALID_JOB", message: "Range Not Satisfiable" } },
  ]);
  expect((await fetch(server.url + url)).status).toBe(401);

  const secret = rig.write("private/secret.mp4", "secret");
  rmSync(path);
  symlinkSync(secret, path);
  renameSync(join(folder, "Moved"), rig.path("private/Moved"));
  symlinkSync(rig.path("private/Moved"), join(folder, "Moved"));
  rig.write("converted/.streams/real/index.m3u8", "#EXTM3U");
  symlinkSync(secret, join(out, ".streams/real/link.mp4"));
  symlinkSync(rig.path("private"), join(out, ".streams/linked"));
  const inStream = (folder, name) =>
    `/v1/library/streams/${Buffer.from(folder).toString("base64url")}/${name}`;
  expect((await server.send(inStream("real", "index.m3u8"))).status).toBe(200);
  const refused = [
    url,
    `/v1/library/${items[1].id}/file`,
    "/v1/library/..%2Ffolders%2Fx/file",
    inStream("../../private", "secret.mp4"),
    inStream("real", "..%2F..%2F..%2Fprivate%2Fsecret.mp4"),
    inStream("real", "link.mp4"),
    inStream("linked", "secret.mp4"),
    inStream("\0", "secret.mp4"),
  ];
  for (const address of refused)
    expect([address, (await server.send(address)).status]).toEqual([address, 404]);
  expect((await server.post("/v1/library/play", { id: items[0].id })).status).toBe(404);
});
