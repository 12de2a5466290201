// Patterns here and in markers.ts are matched against a name whose dots and underscores have become spaces.

/** A pattern that matches whole words only, in any script and case. */
export function word(pattern: string, flags = "iu"): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\d])(?:${pattern})(?![\p{L}\d])`, flags);
}

const anyOf = (patterns: string) => patterns.trim().split(/\s+/).join("|").replaceAll("~", "[ -]?");

/** What no title says, so a title ends before it. `~` stands for an optional space or dash. */
export const technical = word(
  anyOf(String.raw`
    (?:bd|hd|m)?(?:240|360|480|540|576|720|1080|1440|2160|4320)[pi]\d{0,3} 1o8op \d{3,4}\s?[x×*]\s?\d{3,4}p? [48]k uhd fhd
    [xh]~26[456] hevc avc xvid divx av1 vp9 mpeg~[24] (?:8|10|12)~bits? hi10p? hdr(?:10)? dovi \d\d~fps hfr
    blu~ray bd~(?:rip|remux|mux) br~rip remux hd~dvd (?:pre)?dvd(?:~(?:rip|scr|mux)|r|5|9)? web~(?:dl|rip|hd|mux)(?:rip)?
    (?:hd|pd|sd|uhd)tv(?:rip)? (?:hd|tv|sat|vhs|cam|dl|ds|dvb)~rip hd~(?:cam|ts|tc|light) telesync screener ntsc
    amzn dsnp hmax atvp (?:he~)?aac\d? (?:e-?)?ac~3 ddp?\+?[257]\s[01] ddp dts(?:~hd)? truehd flac\d? mp3 atmos
    vostfr truefrench subfrench subforced [em]subs? multi~subs? dual~audio \d+(?:\s\d+)?[gm]b cd~\d
  `),
);

/** Said of a release, and rarely a title's last word. */
export const edition = anyOf(String.raw`
  extended(?:~(?:cut|edition))? unrated uncut uncensored remastered theatrical(?:~(?:cut|edition))? imax criterion
  director'?s?~cut (?:special|ultimate|collector'?s|limited)~edition repack proper internal dubbed subbed multi
  complete(?:~series)? int[eé]grale v\d
`);

/** Ends real titles too ("Johnny English", "Charlotte's Web"), so it goes only where something gives it away. */
export const doubtful = anyOf(`
  english french german spanish italian russian hindi tamil telugu malayalam kannada korean japanese chinese dutch
  flemish swedish danish norwegian polish portuguese latino castellano eng ita fre ger spa rus vf vff vo dl dub subs?
  web hd bd ts cam pal 3d custom limited festival real dc ws nf hq
`);

const wholly = (patterns: string) => new RegExp(`^(?:${anyOf(patterns)})$`, "iu");

/** Folders that sort a library, and name nothing in it. */
export const categoryFolder = wholly(String.raw`
  (?:my~)?(?:tv(?:~(?:shows?|series))?|shows?|s[eé]ries?|serien|anime|movies?|films?|filme|videos?|media|library)
  downloads? torrents? completed? incoming unsorted telegram(?:~(?:desktop|video))? te?mp mnt data home volume\d* [a-z]:
`);

/** Folders that sort the files of one film or series. */
export const compartment = wholly(String.raw`
  extras? specials? featurettes bonus behind~the~scenes deleted~scenes interviews trailers samples?
  (?:dis[ck]|cd|dvd)~\d+ video_ts bdmv stream
`);

/** How cameras, phones and messengers number what they record. */
export const recording =
  /^(?!.*s\d+ ?e\d)(?:(?:img|vid|video|mvi|mov|dsc[fn]?|pxl|dji|whatsapp video|screen ?recording)[ _-]\d{4}|\d{4}-\d\d-\d\d[ _]\d\d[.-]\d\d)/i;

export const seasonWord = anyOf(
  "seasons? saison staffel stagione temporada temp seizoen sezon s[äæe]song? kausi évad сезон σεζόν فصل",
);

export const episodeWord = anyOf(
  "[eé]pisodes? epis[oó]dio eps? cap[ií]tulo cap folge aflevering afl odcinek avsnitt puntata bölüm серия серія эпизод قسمت",
);

const numberWords = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const romanNumerals = "i ii iii iv v vi vii viii ix x xi xii".split(" ");

export const spelledNumber = [...numberWords, ...romanNumerals].join("|");

const hanDigits = "一二三四五六七八九";

/** From 1 to 99. */
export const hanNumber = `[${hanDigits}]?十[${hanDigits}]?|[${hanDigits}]`;

function fromHan(text: string): number {
  const digit = (sign: string | undefined) => (sign ? hanDigits.indexOf(sign) + 1 : 0);
  const [first, ones] = text.split("十");
  return ones === undefined ? digit(first) : (digit(first) || 1) * 10 + digit(ones);
}

const months = "january february march april may june july august september october november december".split(
  " ",
);

export const monthName = months.flatMap((name) => [name, name.slice(0, 3)]).join("|");

export function toMonth(text: string): number {
  return months.findIndex((name) => name.startsWith(text.toLowerCase())) + 1 || Number(text);
}

export function toNumber(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/\p{sc=Han}/u.test(text)) return fromHan(text);
  const lower = text.toLowerCase();
  return numberWords.indexOf(lower) + 1 || romanNumerals.indexOf(lower) + 1 || Number(text);
}
