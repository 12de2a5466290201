import { basename } from "node:path";
import { expandHome } from "@ffleet/settings";
import { toLocation } from "../batch/locations.ts";
import { usageError } from "../exit.ts";
import { type Invocation, program } from "../program.ts";
import { withBar } from "../terminal/progress.ts";

async function upload({ args, flags, fleet, output }: Invocation<{ overwrite?: boolean }>): Promise<void> {
  const [paths, target = ""] = [args.slice(0, -1), args.at(-1)];
  const isFolder = target.endsWith("/");
  if (paths.length === 0 || (paths.length > 1 && !isFolder))
    throw usageError('expected a file and its location, or files and a folder that ends in "/"');
  const names = paths.map((path) => basename(path));
  const twin = names.find((name, index) => names.indexOf(name) !== index);
  if (twin) throw usageError(`expected files of different names, got ${twin} twice`);

  for (const path of paths) {
    const location = toLocation(isFolder ? target + basename(path) : target);
    const uploaded = await withBar(basename(path), (onProgress) =>
      fleet.upload(expandHome(path), location, { overwrite: flags.overwrite, onProgress }),
    );
    output.print(uploaded, location);
  }
}

program
  .command("upload")
  .description("send files to a root by way of the fleet's server; run it again to resume")
  .usage("[options] <files...> <location>")
  .argument(
    "<files...>",
    "local files, and then where they go, such as media://raw/a.mov, or media://raw/ for several",
  )
  .option("--overwrite", "replace a file that is already there")
  .runOnFleet(upload);

program
  .command("link")
  .description("print a URL that needs no token, for a file or a folder")
  .argument("<location>", "such as media://public/a.mp4, or the folder of an HLS ladder")
  .option("--expires <duration>", "how long the link works, such as 7d (default: 1h)")
  .runOnFleet<{ expires?: string }>(async ({ args: [location = ""], flags, fleet, output }) => {
    const url = await fleet.link(toLocation(location), { expires: flags.expires });
    output.print({ url }, url);
  });

program
  .command("delete-file")
  .description("delete files, such as uploads, by way of the fleet's server")
  .argument("<locations...>", "such as media://raw/a.mov")
  .runOnFleet(async ({ args, fleet, output }) => {
    for (const location of args.map(toLocation)) {
      await fleet.deleteFile(location);
      output.print({ location }, `deleted ${location}`);
    }
  });
