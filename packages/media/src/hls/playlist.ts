export interface MediaPlaylist {
  init: string | undefined;
  segments: { name: string; seconds: number }[];
  target: number;
  hasEnded: boolean;
}

const targetLine = /^#EXT-X-TARGETDURATION:(\d+)$/m;

export function parsePlaylist(text: string): MediaPlaylist {
  const entries = text.matchAll(/^#EXTINF:([\d.]+),.*\n([^#\n]+)\n/gm);
  return {
    init: /^#EXT-X-MAP:URI="(.+)"/m.exec(text)?.[1],
    segments: Array.from(entries, ([, seconds, name = ""]) => ({ name, seconds: Number(seconds) })),
    target: Number(targetLine.exec(text)?.[1] ?? 0),
    hasEnded: text.includes("#EXT-X-ENDLIST"),
  };
}

/** ffmpeg gives each rendition a target duration of its own, where they must all have one. It may even be 0. */
export function withTarget(text: string, seconds: number): string {
  return text.replace(targetLine, `#EXT-X-TARGETDURATION:${Math.max(1, seconds)}`);
}

/** A playlist whose one segment is a whole WebVTT file. */
export function subtitlePlaylist(name: string, seconds: number): string {
  return [
    "#EXTM3U",
    "#EXT-X-VERSION:3",
    `#EXT-X-TARGETDURATION:${Math.max(1, Math.ceil(seconds))}`,
    "#EXT-X-PLAYLIST-TYPE:VOD",
    `#EXTINF:${seconds.toFixed(3)},`,
    `${name}.vtt`,
    "#EXT-X-ENDLIST\n",
  ].join("\n");
}
