const form = document.querySelector("form");
const show = (id, text) => document.getElementById(id).replaceChildren(text);

async function ask(path, options) {
  const response = await fetch(path, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

const post = (path, body, type) => ask(path, { method: "POST", body, headers: { "content-type": type } });

/** `link` is the URL of the video's folder, on the fleet's server. */
function play({ id, link }) {
  const player = document.getElementById("player").content.cloneNode(true);
  const video = player.querySelector("video");
  video.poster = `${link}poster.jpg`;
  player.querySelector("track").src = `${link}scrub/index.vtt`;
  player.querySelector("a").href = `${link}video.mp4?download`;
  player.querySelector("button").onclick = () => remove(id).catch((error) => show("status", error.message));
  show("result", player);

  const stream = `${link}hls/index.m3u8`;
  if (Hls.isSupported()) {
    const hls = new Hls();
    hls.loadSource(stream);
    hls.attachMedia(video);
  } else video.src = stream;
}

async function remove(id) {
  await ask(`/videos/${id}`, { method: "DELETE" });
  for (const part of ["facts", "result"]) show(part, "");
  show("status", "Deleted.");
}

async function upload({ video, captions }) {
  show("status", "Uploading…");
  const { id, facts } = await post("/videos", video, "application/octet-stream");
  show(
    "facts",
    `${facts.video.width}×${facts.video.height}, ${facts.video.codec}, ${Math.round(facts.durationSeconds)} s`,
  );

  let now = await post(`/videos/${id}/publish`, captions, "text/plain");
  while (now.state === "processing" || !now.usage) {
    show("status", `Processing: ${Math.round((now.progress ?? 0) * 100)}%`);
    await new Promise((resolve) => setTimeout(resolve, 500));
    now = await ask(`/videos/${id}`);
  }
  if (now.state === "failed") throw new Error(now.problem);
  show("status", `Ready. That took ${now.usage.cpuSeconds.toFixed(1)} s of CPU time.`);
  play(now);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  for (const id of ["facts", "result"]) show(id, "");
  upload(Object.fromEntries(new FormData(form))).catch((error) => show("status", error.message));
});
