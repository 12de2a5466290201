import type { Marker } from "./markers.ts";
import { titleKey, toTitle } from "./title.ts";
import { word } from "./words.ts";

/** What speaks for a number being an episode's, and not part of a title as in "Apollo 13". */
export interface Hints {
  hasGroup: boolean;
  /** The season that a folder names. */
  season?: number;
  /** The titles that the folders name, as keys. */
  titles: string[];
  isUnderSeriesFolder: boolean;
  isUnderMoviesFolder?: boolean;
}

const numbers = word(String.raw`(?<!['’])(\d{1,4})(?:v\d|[ab])?`, "giu");
const broadcast = word("(?:hd|pd|sd)tv|tvrip");
const part = word(String.raw`(?:part|pt|chapter) *(\d{1,3})`);
const afterSequelWord = /\b(?:part|pt|vol|volume|chapter|movie|film|dis[ck]|cd|no) +$/i;

export function isYear(digits: string): boolean {
  return /^(?:19\d\d|20[0-3]\d)$/.test(digits);
}

/** 208 is season 2, episode 8 in a scene release, and episode 208 in anime. */
function split(
  digits: string,
  isAbsolute: boolean,
  folderSeason?: number,
): Pick<Marker, "season" | "episode"> {
  const whole = Number(digits);
  const [season, episode] = [Math.floor(whole / 100), whole % 100];
  const isPair = season > 0 && episode > 0 && (season === folderSeason || (!isAbsolute && episode <= 30));
  return isPair ? { season, episode } : { episode: whole };
}

/** A number in a name, with the words on each side. */
interface Found {
  digits: string;
  before: string;
  after: string;
  /** A year follows it, as one follows a film's title. */
  precedesYear: boolean;
}

const isSetOff = ({ before }: Found) => /(?:\s[-–]\s*|[[#【])$/.test(before);
const isPadded = ({ digits }: Found) => /^0\d/.test(digits) && digits !== "007";

/** The signs that a number is an episode's, the surest first. */
function signsOf(found: Found, hints: Hints, isBroadcast: boolean): boolean[] {
  const { digits, before, after, precedesYear } = found;
  const inSeries = hints.season !== undefined || hints.isUnderSeriesFolder;
  const isExpected = inSeries || hints.hasGroup;
  const isShort = digits.length === 1;
  const isLast = /^[\s)\]-]*(?:$|[[(])|^ - |^-\d/.test(after);
  const isInTitle = hints.titles.some((title) => title.startsWith(titleKey(before + digits)));
  if (before === "") {
    const isHeading = after.trim() === "" || (/^ [ -]/.test(after) && !hints.isUnderMoviesFolder);
    const isAlone = isHeading && hints.titles.length > 0 && digits.length < 3;
    return [false, !isInTitle && (inSeries || (!precedesYear && (isPadded(found) || isAlone)))];
  }
  const isApart = isSetOff(found) && (isExpected || (!isShort && (!precedesYear || isPadded(found))));
  if (precedesYear) return [isApart && isLast];
  return [
    isApart && isLast,
    isApart && !isShort,
    isPadded(found),
    !isInTitle && (inSeries || !isShort) && hints.titles.includes(titleKey(toTitle(before))),
    isBroadcast && digits.length > 2 && !digits.endsWith("00"),
    !isInTitle && (inSeries || (!hints.isUnderMoviesFolder && /^[1-9](?:0[1-9]|[12]\d)$/.test(digits))),
    !isInTitle &&
      !isShort &&
      (hints.hasGroup ? isLast : !hints.isUnderMoviesFolder && after.startsWith(" - ")),
  ];
}

/** "Part 2" is a sequel, unless the folders say that this is a series. */
function findPart(text: string, { season, isUnderSeriesFolder }: Hints): Marker | undefined {
  const match = season !== undefined || isUnderSeriesFolder ? part.exec(text) : null;
  if (!match) return undefined;
  return { from: match.index, to: match.index + match[0].length, episode: Number(match[1]) };
}

/** An episode that a name gives as nothing but a number, before `end`, where its technical words begin. */
export function findBareNumber(text: string, end: number, hints: Hints): Marker | undefined {
  // As in "Season 1/1.02 Title".
  const [pair, season, episode] = /^([1-9]\d?)[ -](\d\d)(?![\p{L}\d])/u.exec(text) ?? [];
  if (pair && Number(season) === hints.season) return { from: 0, to: pair.length, episode: Number(episode) };
  const matches = [...text.slice(0, end).matchAll(numbers)];
  const lastYear = matches.findLast(({ 1: digits = "", index }) => index > 0 && isYear(digits))?.index ?? -1;
  const isBroadcast = broadcast.test(text);
  const candidates = matches.flatMap(({ 0: whole, 1: digits = "", index: from }) => {
    const to = from + whole.length;
    const found = {
      digits,
      before: text.slice(0, from),
      after: text.slice(to, end),
      precedesYear: from < lastYear,
    };
    const isInWord = from > 0 && /^[-:]\p{L}/u.test(found.after);
    if (isYear(digits) || isInWord || afterSequelWord.test(found.before)) return [];
    const rank = signsOf(found, hints, isBroadcast).indexOf(true);
    const isAbsolute = hints.hasGroup || (!isBroadcast && (isSetOff(found) || Number(digits) > 999));
    return rank < 0 ? [] : { rank, from, to, ...split(digits, isAbsolute, hints.season) };
  });
  // "The 100 109" and "Mob Psycho 100 05" have the title's own number first.
  const isFollowed = ({ to }: Marker) => candidates.some(({ from }) => from === to + 1 && text[to] === " ");
  const [surest] = candidates
    .filter((marker) => marker.from === 0 || !isFollowed(marker))
    .sort((a, b) => a.rank - b.rank);
  return surest ?? findPart(text.slice(0, end), hints);
}
