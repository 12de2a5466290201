export * from "./check.ts";
export * from "./excerpts.ts";
export * from "./made.ts";
export { pictureExcerpts, referenceName } from "./pictures.ts";
export { referenceSoundName, type Stretch, soundExcerpt, stretchesOf } from "./sound.ts";
export { expectedThumbnail } from "./thumbnail.ts";
