import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseName } from "./parse.ts";

test.each([
  ["Blade.Runner.2049.2017.1080p.BluRay.x264-GRP.mkv", "Blade Runner 2049", 2017],
  ["Blade Runner 2049.mkv", "Blade Runner 2049", null],
  ["1917.2019.2160p.UHD.mkv", "1917", 2019],
  ["2012 (2009).avi", "2012", 2009],
  ["300.2006.720p.mkv", "300", 2006],
  ["300.mkv", "300", null],
  ["Apollo 13/Apollo 13.mkv", "Apollo 13", null],
  ["Room 237 720p.mkv", "Room 237", null],
  ["Fahrenheit.451.1966.DVDRip.avi", "Fahrenheit 451", 1966],
  ["101 Dalmatians.mkv", "101 Dalmatians", null],
  ["Crime.101.2026.WEB-DL.mkv", "Crime 101", 2026],
  ["Heat.1920x1080.x264.mkv", "Heat", null],
  ["Heat 1995 x264 5.1x2.mkv", "Heat", 1995],
  ["4x4.2019.1080p.WEBRip.mkv", "4x4", 2019],
  ["10x10.2018.1080p.BluRay.mkv", "10x10", 2018],
  ["@Film_Depot - Quiet Harbour (2021) 720p HDRip.mkv", "Quiet Harbour", 2021],
  ["@FilmDepot_Quiet_Harbour_2021_720p.mp4", "Quiet Harbour", 2021],
  ["@FilmDepot.Quiet.Harbour.2021.mkv", "Quiet Harbour", 2021],
  ["Quiet_Harbour_2021_Hindi_480p_@FilmDepot.mkv", "Quiet Harbour", 2021],
  ["Quiet Harbour @Film_Depot.mkv", "Quiet Harbour", null],
  ["🎬 [FD] Quiet Harbour 2021 Tamil.mkv", "Quiet Harbour", 2021],
  ["[ www.Example.org ] - Quiet.Harbour.2021.HDRip.avi", "Quiet Harbour", 2021],
  ["www.example.co.uk - Quiet Harbour [2021].mkv", "Quiet Harbour", 2021],
  ["example.com@Quiet.Harbour.2021.mkv", "Quiet Harbour", 2021],
  ["[REC] (2007) [1080p].mkv", "REC", 2007],
  ["(500) Days of Summer (2009).mkv", "(500) Days of Summer", 2009],
  ["Open Season 2 (2008)/Open Season 2 (2008).mkv", "Open Season 2", 2008],
  ["/mnt/s3/Heat.1995.mkv", "Heat", 1995],
  ["Best of 2019 1080p/Quiet Harbour 2019.mkv", "Quiet Harbour", 2019],
  ["Quiet Harbour DVDRip.XviD-GRP/grp-qh.avi", "Quiet Harbour", null],
  ["Johnny.English.2003.FRENCH.DVDRip.avi", "Johnny English", 2003],
  ["Le.Grand.Port.FRENCH.DVDRip.XviD.avi", "Le Grand Port", null],
  ["Charlotte's Web (2006).mkv", "Charlotte's Web", 2006],
  ["The.French.Connection.1971.REMASTERED.mkv", "The French Connection", 1971],
  ["Aliens.Special.Edition.1986.mkv", "Aliens", 1986],
  ["Star Wars Episode 1 The Phantom Menace 1999.mkv", "Star Wars Episode 1 The Phantom Menace", 1999],
  ["Star.Wars.Episode.IV.1977.mkv", "Star Wars Episode IV", 1977],
  ["Open Season 2 (2008).mkv", "Open Season 2", 2008],
  ["Mission Impossible - 2 (2000).mkv", "Mission Impossible - 2", 2000],
  ["Kill Bill Vol. 1.mkv", "Kill Bill Vol. 1", null],
  ["spider-man.2002.1080p.bluray.x264", "spider-man", 2002],
  ["Se7en.1995.mkv", "Se7en", 1995],
  ["Matrix, The (1999) {imdb-tt0133093}.mkv", "The Matrix", 1999],
  ["Movies/Quiet Harbour (2021)/grp-qh.cd1.avi", "Quiet Harbour", 2021],
  ["Quiet.Harbour.2021.1080p.WEB-DL-GRP/a8f3c91be07d44f2b6e1.mkv", "Quiet Harbour", 2021],
  ["Harbour Trilogy (2001-2009)/Low Tide.mkv", "Low Tide", null],
  ["Holiday 2019/beach.mp4", "beach", null],
  ["Phone/VID_20190704_120000.mp4", "VID 20190704 120000", null],
  ["(2021) Quiet Harbour.mkv", "Quiet Harbour", 2021],
  ["Saga/01 - Quiet Harbour (2021).mkv", "Quiet Harbour", 2021],
  ["Quiet%20Harbour%20(2021).mp4", "Quiet Harbour", 2021],
  ["Quiet Harbour.mkv.mp4", "Quiet Harbour", null],
  ["@FD_Harbour.2021.720p.mkv", "Harbour", 2021],
  ["www_example_cz_Quiet_Harbour_2021_Tamil_HDRip.mkv", "Quiet Harbour", 2021],
  ["example.com_Quiet_Harbour_2021.mkv", "Quiet Harbour", 2021],
  ["Quiet.Harbour.2021.Disc.1.of.2.avi", "Quiet Harbour", 2021],
  ["Quiet.Harbour.2021.720p.DTS.2x5.1.x265-E11.mkv", "Quiet Harbour", 2021],
  ["Quiet Harbour (2021)/VIDEO_TS/VTS_01_1.VOB", "Quiet Harbour", 2021],
  ["Movies/Room 104.mkv", "Room 104", null],
  ["September.5.2024.1080p.mkv", "September 5", 2024],
  ["IMG_0123.MOV", "IMG 0123", null],
  ["video_2023-05-01_12-30-00.mp4", "video 2023-05-01 12-30-00", null],
  ["Тихая гавань (2021) BDRip.mkv", "Тихая гавань", 2021],
])("the movie %s", (path, title, year) => {
  expect(parseName(path)).toMatchObject({ path, kind: "movie", title, year, season: null, episode: null });
});

test.each([
  ["Night.Shift.S01E100.720p.mkv", "Night Shift", 1, 100],
  ["night_shift_1x02_the_return.avi", "night shift", 1, 2],
  ["Night Shift - S02E03E04 - Two.mkv", "Night Shift", 2, 3],
  ["Night Shift S02 E03-E05.mkv", "Night Shift", 2, 3],
  ["Night.Shift.S02.EP03.1920x1080.mkv", "Night Shift", 2, 3],
  ["NightShiftS02E03.mkv", "NightShift", 2, 3],
  ["Night Shift [2x03].mkv", "Night Shift", 2, 3],
  ["Night Shift Season Two Episode 3.mkv", "Night Shift", 2, 3],
  ["Nachtschicht Staffel 2 Folge 3.mkv", "Nachtschicht", 2, 3],
  ["Ночная смена 2 сезон 3 серия.mkv", "Ночная смена", 2, 3],
  ["夜班 第2季 第3集.mp4", "夜班", 2, 3],
  ["@Series_Hub Night Shift S02E03 480p.mkv", "Night Shift", 2, 3],
  ["@SeriesHub_Night_Shift_S02E03.mkv", "Night Shift", 2, 3],
  ["night.shift.203.hdtv-grp.mp4", "night shift", 2, 3],
  ["Night.Shift.1203.HDTV.mp4", "Night Shift", 12, 3],
  ["24.S03E01.mkv", "24", 3, 1],
  ["1923.S01E04.1080p.mkv", "1923", 1, 4],
  ["9-1-1.S04E02.mkv", "9-1-1", 4, 2],
  ["The.4400.S01E01.avi", "The 4400", 1, 1],
  ["Mr. Robot - 1x01 - eps1.0.mkv", "Mr. Robot", 1, 1],
  ["Night Shift 3of6 The Storm.mkv", "Night Shift", null, 3],
  ["[Subs] Paper Lantern - 07v2 (1080p) [0A1B2C3D].mkv", "Paper Lantern", null, 7],
  ["[Subs] Paper Lantern - 1071 [720p].mkv", "Paper Lantern", null, 1071],
  ["[Subs] Paper Lantern S2 - 07 [720p].mkv", "Paper Lantern", 2, 7],
  ["[Subs] Paper Lantern 2nd Season - 07.mkv", "Paper Lantern", 2, 7],
  ["[Subs] Mob Psycho 100 - 05 [1080p].mkv", "Mob Psycho 100", null, 5],
  ["[Subs] 86 - 05 [1080p].mkv", "86", null, 5],
  ["[Subs][Paper Lantern][07][1080p].mp4", "Paper Lantern", null, 7],
  ["[Subs] Paper Lantern (2019) - 12 END [720p].mkv", "Paper Lantern", null, 12],
  ["Paper Lantern - 212.mkv", "Paper Lantern", null, 212],
  ["[Subs] Paper Lantern - 100 Nights - 05 [720p].mkv", "Paper Lantern - 100 Nights", null, 5],
  ["Night Shift - 2.03 - The Return.mkv", "Night Shift", 2, 3],
  ["Night Shift Episode 2.03.mkv", "Night Shift", 2, 3],
  ["Paper Lantern #12.mkv", "Paper Lantern", null, 12],
  ["Night Shift/Season 2/03 - The Return.mkv", "Night Shift", 2, 3],
  ["Night Shift/Season 2/203 The Return.mkv", "Night Shift", 2, 3],
  ["Night Shift/Season 2/03 Room 101.mkv", "Night Shift", 2, 3],
  ["Night Shift/S02/The Return.mkv", "Night Shift", 2, null],
  ["Night Shift/Specials/E01.mkv", "Night Shift", 0, 1],
  ["D:\\TV\\Night Shift (2014)\\Season 02\\Episode 3.mkv", "Night Shift", 2, 3],
  ["Night.Shift.S02.1080p.BluRay-GRP/grp-ns.s02e03.mkv", "Night Shift", 2, 3],
  ["Night.Shift.S02E03.720p.HDTV-GRP/b7Qx91LmZp04TtYw8c.mkv", "Night Shift", 2, 3],
  ["[S02-E03] Night Shift [720p] @Hub.mkv", "Night Shift", 2, 3],
  ["[Hub] [07] Paper Lantern [720p].mkv", "Paper Lantern", null, 7],
  ["[Subs] [Paper Lantern] - 07 [720p].mkv", "Paper Lantern", null, 7],
  ["Night Shift SE02EP03.mkv", "Night Shift", 2, 3],
  ["Night Shift Season 2 E3.mkv", "Night Shift", 2, 3],
  ["Night.Shift.2x3.HDTV.avi", "Night Shift", 2, 3],
  ["Night Shift [2.03] The Return.avi", "Night Shift", 2, 3],
  ["Night Shift 2-03.avi", "Night Shift", 2, 3],
  ["Gece Nöbeti 2. Sezon 13. Bölüm.mp4", "Gece Nöbeti", 2, 13],
  ["Ночная смена (2 сезон) 03 серия.avi", "Ночная смена", 2, 3],
  ["夜班/第二季/第二十三集.mp4", "夜班", 2, 23],
  ["Video_2000_S02E03.mkv", "Video", 2, 3],
  ["Trust.Me - S02E03.mkv", "Trust Me", 2, 3],
  ["11.22.63.S01E02.mkv", "11 22 63", 1, 2],
  ["Night Shift/Season 2/2.03 The Return.mkv", "Night Shift", 2, 3],
  ["Night Shift/Season 2/NS.s02e03.mkv", "Night Shift", 2, 3],
  ["Night Shift/Season 2/Episode 3/video.mkv", "Night Shift", 2, 3],
  ["Night Shift/Season 2/Deleted Scenes/Roof.mkv", "Night Shift", 2, null],
  ["TV/Night Shift/Night Shift Part 3.mkv", "Night Shift", null, 3],
  ["Paper Lantern/15 - The Return.mkv", "Paper Lantern", null, 15],
  ["S02E03 - Night Shift.mkv", "Night Shift", 2, 3],
])("the episode %s", (path, title, season, episode) => {
  expect(parseName(path)).toMatchObject({ kind: "episode", title, season, episode });
});

test.each([
  "Late.Talk.2024.03.19.Guest.720p.mkv",
  "Late Talk - 2024-03-19.mp4",
  "Late Talk 19.03.2024.ts",
  "Late Talk 20240319.ts",
  "Late.Talk.19th.March.2024.mkv",
  "Late Talk Mar 19, 2024.mkv",
])("the dated show %s", (path) => {
  expect(parseName(path)).toMatchObject({ kind: "episode", title: "Late Talk", date: "2024-03-19" });
});

test("differently spelled releases of one series group together, and others do not", () => {
  const spellings = [
    "The.Café.Owner's.Law.&.Order.S01E01.mkv",
    "cafe_owners_law_and_order_1x02.avi",
    "@Hub The Cafe Owners - Law and Order (2019) (US) S01E03.mkv",
    "CAFE.OWNERS.LAW.AND.ORDER.US.S01E04.mkv",
    "Café Owner’s Law & Order/Season 1/05.mkv".normalize("NFD"),
  ];
  expect(new Set(spellings.map((name) => parseName(name).series))).toEqual(
    new Set(["cafeownerslawandorder"]),
  );
  expect(parseName("ガール 第1話.mkv").series).not.toBe(parseName("ボール 第1話.mkv").series);
});

test("no name makes it throw, however long or odd", () => {
  const piece = fc.constantFrom(
    ..."[ ] ( ) . _ - @ / \\ S01 E 1 x 2019 720p www season \0 \ud800 第".split(" "),
    " ",
  );
  const odd = fc.tuple(fc.string({ unit: piece, maxLength: 12 }), fc.constantFrom(1, 30, 20_000));
  fc.assert(
    fc.property(odd, ([text, times]) => {
      const { title, year, season, episode } = parseName(text.repeat(times));
      expect(title.length).toBeLessThanOrEqual(255);
      expect([year, season, episode].every((number) => number === null || Number.isInteger(number))).toBe(
        true,
      );
    }),
    { numRuns: 500 },
  );
});

// REAL_NAMES names a file of JSON Lines: a path and the facts that it states, where null is not scored.
test("at least 92% of real names are read wholly right", ({ skip }) => {
  if (!process.env.REAL_NAMES) skip("REAL_NAMES does not name a file of them");
  const rows = readFileSync(process.env.REAL_NAMES, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const plain = (value) =>
    String(value)
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\d]/gu, "");
  const right = rows.filter((row) => {
    const parsed = parseName(row.path);
    const fields = ["kind", "title", "year", "season", "episode"];
    return fields.every((field) => row[field] === null || plain(row[field]) === plain(parsed[field]));
  });
  expect(right.length / rows.length).toBeGreaterThanOrEqual(0.92);
});
