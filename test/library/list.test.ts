import { execa } from "execa";
import { expect, test } from "vitest";
import { useLibrary } from "./support.ts";

test("videos are found as people type them, and namesakes, parts, extras and home videos are told apart", async () => {
  const { library, folder, addAll, tiers } = await useLibrary();
  const movies = {
    "Pokémon (1998).mkv": undefined,
    "Heat (1995)/Heat.1995.CD1.mkv": "Part 1",
    "Heat (1995)/Heat.1995.CD2.mkv": "Part 2",
    "Heat (1995)/Heat (1995)-trailer.mkv": "Trailer",
    "Heat (1995)/Extras/Making Of.mkv": "Making Of",
    "Alien.1979.Directors.Cut.mkv": "Directors Cut",
    "Alien.1979.Theatrical.mkv": "Theatrical",
    "Dune.2021.720p.mkv": "Dune.2021.720p",
    "Dune.2021.1080p.mkv": "Dune.2021.1080p",
    "Holiday in Rome/PRIVATE/AVCHD/BDMV/STREAM/00001.mkv": "Holiday in Rome",
  };
  const episodes = [
    "Mr. Robot/Season 1/01.mkv",
    "Grey's Anatomy/Greys.Anatomy.S01E01.mkv",
    "The Office (US)/Season 1/The.Office.S01E02.mkv",
    "The Office (UK)/Season 1/The.Office.S01E03.mkv",
    "Doctor Who/Season 1/Doctor.Who.S01E01.mkv",
    "Doctor Who (2005)/Season 1/Doctor.Who.S01E01.mkv",
    "Fargo.2014.S01.720p/Fargo.2014.S01E01.mkv",
    "Fargo.2015.S02.720p/Fargo.2015.S02E01.mkv",
  ];
  await addAll([...Object.keys(movies), ...episodes], "remux");
  await library.scan(folder);

  const { items } = await library.list({ kind: "movie" });
  expect(
    Object.fromEntries(items.map(({ path, detail }) => [path.slice(folder.length + 1), detail])),
  ).toEqual(movies);
  const searches = {
    pokemon: 1,
    "mr robot": 1,
    greys: 1,
    "heat 1995": 4,
    "alien ": 2,
    "office uk": 1,
    rome: 1,
    "heat 1996": 0,
  };
  for (const [search, count] of Object.entries(searches))
    expect([search, (await library.list({ search })).items.length]).toEqual([search, count]);
  expect(await library.series({ search: "greys" })).toHaveLength(1);

  const titles = (await library.series()).map(({ title }) => title);
  expect(titles.filter((title) => /Who|Office|Fargo/.test(title))).toEqual([
    "Doctor Who",
    "Doctor Who (2005)",
    "Fargo",
    "The Office (UK)",
    "The Office (US)",
  ]);
  expect((await library.list({ series: "The Office (US)" })).items).toMatchObject([{ episode: 2 }]);
  expect(await library.next((await library.list({ series: "The Office (US)" })).items[0].id)).toBeUndefined();
  await library.open("The Office (UK)");
  expect(await tiers()).toMatchObject({ "The.Office.S01E03": "high", "The.Office.S01E02": "background" });
});

test("looking at a series leaves the one that is playing promoted, and a user's promotion outlasts scans and viewers", async () => {
  const { rig, library, folder, add, addAll, tiers } = await useLibrary();
  const playing = await add("A.S01E01.mp4", "playable");
  await addAll(["A.S01E02.mkv", "B.S01E01.mkv", "C.S01E01.mkv", "Film.2020.mkv"], "remux");
  await library.scan(folder);
  const promote = async (search, priority) =>
    rig.fleet.job((await library.list({ search })).items[0].job.id).promote(priority);
  await promote("b s01e01", "normal");
  await promote("film", "high");
  await library.play(playing);
  await library.open("B");
  await library.scan(folder);
  expect(await tiers()).toEqual({
    "A.S01E02": "high",
    "B.S01E01": "high",
    "C.S01E01": "background",
    "Film.2020": "high",
  });
  await library.open("C");
  await library.scan(folder);
  expect(await tiers()).toEqual({
    "A.S01E02": "high",
    "B.S01E01": "normal",
    "C.S01E01": "high",
    "Film.2020": "high",
  });
});

test("broken files are listed where they are asked for, and an MP4 has its job's warnings", async () => {
  const { rig, library, folder, add, drained } = await useLibrary();
  const notes = rig.write("videos/Notes.mkv", "text");
  rig.write("videos/Blank.mkv", "");
  const attach = [
    "-attach",
    notes,
    "-metadata:s:t",
    "mimetype=text/plain",
    "-c",
    "copy",
    rig.path("videos/Film.mkv"),
  ];
  await execa("ffmpeg", ["-v", "error", "-i", await add("../plain.mkv", "remux"), ...attach]);
  await Promise.all([library.scan(folder), rig.worker()]);
  await drained();
  const film = { title: "Film", status: "converted", warnings: [{ code: "STREAM_DROPPED" }] };
  expect((await library.list()).items).toMatchObject([film]);
  expect((await library.list({ search: "notes", broken: true })).items).toMatchObject([
    { status: "broken", problem: { code: "INPUT_UNREADABLE" } },
  ]);
  expect((await library.list({ search: "blank", broken: true })).items).toMatchObject([
    { status: "broken", problem: { message: "it is empty" } },
  ]);
});

test("a watch lists a file that stays empty, until it is filled", async () => {
  const { rig, library, folder, add } = await useLibrary();
  rig.write("videos/Film.mp4", "");
  const reports = library.watch(folder, { settle: 0.1 });
  await reports.next();
  expect((await library.list({ broken: true })).items).toMatchObject([{ status: "broken" }]);
  await add("Film.mp4", "playable");
  while ((await reports.next()).value.counts.playable === 0);
  expect((await library.list()).items).toMatchObject([{ status: "playable" }]);
  await reports.return(undefined);
});
