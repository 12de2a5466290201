import { execa } from "execa";

/** When each packet of a stream is shown, in order. */
export async function timesOf(path, stream = "v:0") {
  const args = `-v error -select_streams ${stream} -show_entries packet=pts_time -of csv=p=0`;
  const { stdout } = await execa("ffprobe", [...args.split(" "), path]);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => Number.parseFloat(line))
    .sort((a, b) => a - b);
}
