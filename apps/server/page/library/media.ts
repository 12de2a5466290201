import { Hls, HlsVideoElement } from "hls-video-element";
import type { PlayAnswer } from "../../src/api/library.ts";
import { type Choice, chosenAmong, hasChosen, type Kind, keepChoice } from "./viewer.ts";

/** Chromium has these only on a stream's element. */
type Media = HTMLVideoElement & { audioTracks?: EventTarget & Iterable<{ label: string; enabled: boolean }> };

/** A segment may have to be made first, and a server that restarts is soon back. Only an answer of 4xx is final. */
const retry = {
  maxNumRetry: 1000,
  retryDelayMs: 500,
  maxRetryDelayMs: 2000,
  shouldRetry: (_: unknown, __: number, ___: boolean, response?: { code?: number }) =>
    !String(response?.code).startsWith("4"),
};
const patient = {
  default: { maxTimeToFirstByteMs: 60_000, maxLoadTimeMs: 120_000, timeoutRetry: retry, errorRetry: retry },
};

/** `url` is that of the piece which could not be loaded, if that is the cause. */
type OnBreak = (url?: string) => void;

/** A browser plays on only when it has this many seconds ahead. */
const leastAhead = 0.4;

/** Moves a seek from the very end of a segment that is not loaded into the next, or the viewer would wait for both. */
function skipSegmentEnd({ api, nativeEl: video }: HlsVideoElement): void {
  const { currentTime, buffered } = video;
  const ranges = Array.from({ length: buffered.length }, (_, n) => n);
  if (ranges.some((n) => buffered.start(n) <= currentTime && currentTime < buffered.end(n))) return;
  const next = api?.latestLevelDetails?.fragments.find(({ start }) => start > currentTime);
  if (next && next.sn !== 0 && next.start - currentTime < leastAhead) video.currentTime = next.start + 0.1;
}

function turnOn(media: Media, sound: Choice | undefined): void {
  if (sound) for (const track of media.audioTracks ?? []) track.enabled = track.label === sound.label;
}

function streamElement(url: string, sound: Choice | undefined, start: number, onBreak: OnBreak): Media {
  const element = new HlsVideoElement();
  // The page's policy allows no worker made from text.
  const config = { enableWorker: false, startPosition: start, maxMaxBufferLength: 30, backBufferLength: 60 };
  element.config = {
    ...config,
    // Or it would load the first track, and play that until the chosen one has come.
    audioPreference: sound && { name: sound.label },
    fragLoadPolicy: patient,
    playlistLoadPolicy: patient,
    manifestLoadPolicy: patient,
  };
  // Before the player's own listener, which asks for the segment.
  element.nativeEl.addEventListener("seeking", () => skipSegmentEnd(element));
  element.src = url;
  const media = element as unknown as Media;
  // The element makes its player in a microtask.
  queueMicrotask(() => {
    // Straight after the element has turned on the default track, and before it has switched the player to that.
    element.api?.on(Hls.Events.MANIFEST_PARSED, () => turnOn(media, sound));
    element.api?.on(Hls.Events.ERROR, (_, { fatal, response, frag }) => {
      const isRefused = String(response?.code).startsWith("4") && frag?.type !== "subtitle";
      if (!fatal && !isRefused) return;
      element.api?.stopLoad();
      onBreak(isRefused ? response?.url : undefined);
    });
  });
  return media;
}

function fileElement({ url, subtitles }: PlayAnswer, start: number): Media {
  const element = Object.assign(document.createElement("video"), { src: `${url}#t=${start}` });
  for (const { url: src, label, language: srclang = "" } of subtitles)
    element.append(
      Object.assign(document.createElement("track"), { kind: "subtitles", src, label, srclang }),
    );
  return element;
}

/** Turns on the tracks that the viewer last chose, and from then on remembers what they choose. */
function followChoices(media: Media, answer: PlayAnswer, signal: AbortSignal): void {
  const sounds = () => [...(media.audioTracks ?? [])];
  const texts = () => Array.from(media.textTracks).filter(({ kind }) => kind === "subtitles");
  // A browser that plays streams by itself has no tracks before now.
  turnOn(media, chosenAmong("audio", answer.audio));
  const text = chosenAmong("subtitles", answer.subtitles);
  if (hasChosen("subtitles"))
    for (const track of texts()) track.mode = track.label === text?.label ? "showing" : "disabled";

  function remember(kind: Kind, list: EventTarget | undefined, current: () => string | undefined) {
    // A video that lacks the chosen language must not undo the choice.
    let last = current();
    const note = () => {
      // The controls turn subtitles off as they leave the page, which is no choice of the viewer's.
      if (!media.isConnected || current() === last) return;
      last = current();
      const track = answer[kind].find(({ label }) => label === last);
      keepChoice(kind, track);
    };
    list?.addEventListener("change", note, { signal });
  }
  remember("audio", media.audioTracks, () => sounds().find(({ enabled }) => enabled)?.label);
  remember("subtitles", media.textTracks, () => texts().find(({ mode }) => mode === "showing")?.label);
}

/** An element that plays a video from `start`, until `signal` aborts. A file's other languages need its stream. */
export function createMedia(
  answer: PlayAnswer,
  start: number,
  onBreak: OnBreak,
  signal: AbortSignal,
): HTMLVideoElement {
  const stream = answer.type === "hls" || answer.audio.length > 1 ? answer.streamUrl : undefined;
  const media = stream
    ? streamElement(stream, chosenAmong("audio", answer.audio), start, onBreak)
    : fileElement(answer, start);
  media.slot = "media";
  for (const name of ["autoplay", "playsinline"]) media.toggleAttribute(name, true);
  media.setAttribute("preload", "auto");
  media.addEventListener("error", () => onBreak(), { signal });
  media.addEventListener("loadedmetadata", () => followChoices(media, answer, signal), {
    once: true,
    signal,
  });
  signal.addEventListener("abort", () => {
    // This ends its requests, by which the server knows that the viewer has gone.
    media.removeAttribute("src");
    if (!stream) media.load();
    media.remove();
  });
  return media;
}
