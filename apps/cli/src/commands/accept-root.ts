import { RootRecords, Store } from "@ffleet/queue";
import { redisAddress } from "@ffleet/settings";
import { showRoot } from "@ffleet/storage";
import { usageError } from "../exit.ts";
import { program } from "../program.ts";
import { redisFlags } from "../setting-flags.ts";

program
  .command("accept-root")
  .description("confirm that a root is now on a different disk, so that its worker uses it again")
  .argument("<code>", "the code in the worker's message about that root, which `ffleet workers` shows")
  .with(redisFlags)
  .run(async ({ args: [code = ""], settings, output }) => {
    const store = new Store({ address: redisAddress(settings), prefix: settings.FFLEET_PREFIX });
    const accepted = await new RootRecords(store).accept(code).finally(() => store.close());
    if (!accepted)
      throw usageError(
        `no worker has given the code ${code}; run \`ffleet workers\` to see the current codes`,
      );
    const { root, seat } = accepted;
    output.print({ root, accepted: seat }, `accepted ${seat} as the storage of ${showRoot(root)}`);
  });
