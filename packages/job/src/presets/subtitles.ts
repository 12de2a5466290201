import * as z from "zod";
import { location } from "../location.ts";

export const language = z
  .string()
  .regex(/^[a-z]{2,3}(-[a-z\d]{2,8})*$/i, 'expected a language code such as "en" or "deu"');

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** What a player's menu says of a track. */
export const trackLabels = {
  language: language.optional().describe("Its language, such as en or pt-BR"),
  label: z
    .string()
    .regex(/^\P{Cc}{1,100}$/u, "expected one line of 1 to 100 characters")
    .optional()
    .describe("Its name in a player's menu; by default the name of its language, such as Deutsch"),
};

const subtitleFile = z.strictObject({
  file: location.describe("An SRT, WebVTT or ASS file"),
  ...trackLabels,
  burn: z.boolean().optional().describe("Draw it on the picture, instead of adding a track"),
  encoding: z
    .string()
    .refine(isEncoding, 'expected a text encoding such as "windows-1250"')
    .optional()
    .describe("The file's text encoding; by default it is detected"),
});

export type SubtitleFile = z.output<typeof subtitleFile>;

export const subtitles = z
  .array(subtitleFile)
  .max(50)
  .refine((files) => files.filter(({ burn }) => burn).length <= 1, {
    error: "expected burn on at most one file, as two would be drawn over each other",
    params: { hideInput: true },
  })
  .describe("Subtitle files, each of which becomes a track");
