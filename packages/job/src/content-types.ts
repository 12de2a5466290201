/** Links serve uploads with these types, so none may be one that a browser runs scripts in, as it does in SVG. */
const extensionsByType = {
  "video/mp4": ["mp4", "m4v"],
  "video/quicktime": ["mov"],
  "video/webm": ["webm"],
  "video/x-matroska": ["mkv"],
  "video/mp2t": ["ts", "m2ts"],
  "video/iso.segment": ["m4s"],
  "video/mpeg": ["mpg", "mpeg"],
  "video/x-msvideo": ["avi"],
  "video/ogg": ["ogv"],
  "application/mxf": ["mxf"],
  "audio/mp4": ["m4a", "m4b"],
  "audio/mpeg": ["mp3"],
  "audio/aac": ["aac"],
  "audio/ac3": ["ac3"],
  "audio/ogg": ["ogg", "oga", "opus"],
  "audio/flac": ["flac"],
  "audio/wav": ["wav"],
  "audio/aiff": ["aif", "aiff"],
  "audio/x-matroska": ["mka"],
  "image/gif": ["gif"],
  "image/jpeg": ["jpg", "jpeg"],
  "image/png": ["png"],
  "image/webp": ["webp"],
  "text/vtt": ["vtt"],
  "application/json": ["json"],
  "application/vnd.apple.mpegurl": ["m3u8"],
};

export function contentTypeOf(extension: string): string {
  const entry = Object.entries(extensionsByType).find(([, extensions]) => extensions.includes(extension));
  return entry?.[0] ?? "application/octet-stream";
}
