import { join } from "node:path";
import { FleetError } from "@ffleet/job";
import { findOwnOutput, moveOutput, removeOutput, shrunkFrom } from "@ffleet/storage";
import { type LibraryContext, statIfThere } from "../context.ts";
import { type HashOptions, type Inheritance, inheritanceFrom } from "./conversion.ts";
import { type Entry, nameOf, needsOutput } from "./entry.ts";
import { candidateNames } from "./output-names.ts";

/** An examined file, with what it takes over. */
export interface Arrival {
  /** As it will be recorded, though its MP4 may yet get another name. */
  entry: Entry;
  /** Its own entry so far. */
  known?: Entry;
  /** The same file under the name that it had before, whose conversion it takes over. */
  former?: Entry;
  /** The path of the MP4 of the file that had this name before, which makes way for that conversion. */
  displaced?: string;
}

function withOutput(entry: Entry, name: string | undefined): Entry {
  const [output, spare] = needsOutput(entry) ? [name, undefined] : [undefined, name];
  return { ...entry, output, spare };
}

/** A shrunk file is known by its original's fingerprint, also once it has been renamed away from its receipt. */
async function inheritedFingerprint(earlier: Entry | undefined, now: Entry): Promise<string | undefined> {
  if (!earlier || earlier.fingerprint === now.fingerprint) return earlier?.knownAs;
  return (await shrunkFrom(now.source)) && (earlier.knownAs ?? earlier.fingerprint);
}

/** Decides what becomes of the conversions that a file, or the `gone` file that is like it, has. Writes nothing. */
export async function foresee(
  context: LibraryContext,
  examined: Entry,
  { gone, ...hashing }: HashOptions & { gone?: Entry },
): Promise<Arrival> {
  // Another process may have come first, or only the options have changed.
  const known = await context.catalog.entries.read(examined.id);
  const knownAs = await inheritedFingerprint(gone ?? known, examined);
  const heirTo = ({ name, fields }: Inheritance) =>
    withOutput({ ...examined, ...fields, knownAs, isWanted: examined.isWanted ?? known?.isWanted }, name);
  const own: Inheritance = known ? await inheritanceFrom(context, known, examined, hashing) : { fields: {} };
  const inherited = gone && !own.isSame ? await inheritanceFrom(context, gone, examined, hashing) : undefined;
  // An MP4 under its own name gives way only to one that is proven right.
  const takesOver = inherited && (inherited.isSame ?? own.name === undefined);
  if (!takesOver) return { entry: heirTo(own), known };
  const path = own.name === undefined ? undefined : join(context.out, own.name);
  const displaced = path && (await findOwnOutput(path)) && path;
  return { entry: heirTo(inherited), known, former: gone, displaced };
}

/** Gives an entry the first name that is free, or that holds an MP4 which it replaces. */
async function claimOutput({ catalog: { names }, out }: LibraryContext, entry: Entry, candidates: string[]) {
  for (const name of candidates) {
    const path = join(out, name);
    if (!(await statIfThere(path)) && (await names.claim(name, entry.id))) return withOutput(entry, name);
    // A power cut took the entry that told what this was made from.
    const made = (await names.holder(name)) === entry.id ? await findOwnOutput(path) : undefined;
    if (made) return withOutput({ ...entry, replaces: made.addedAt }, name);
  }
  throw new FleetError(
    "OUTPUT_EXISTS",
    `other files already have every name that its output could take: ${candidates.join(", ")}`,
  );
}

/** Drops an entry and its hold on a name, and leaves what has that name. */
export async function forget({ catalog }: LibraryContext, entry: Entry): Promise<void> {
  const name = nameOf(entry);
  if (name !== undefined) await catalog.names.release(name, entry.id);
  await catalog.segments.remove(entry.id);
  await catalog.entries.remove(entry.id);
}

/** The name that a renamed file's MP4 is to have: that of the one it displaces, the one it has, or a free one. */
async function nameAfterMove(context: LibraryContext, arrival: Arrival, candidates: string[]) {
  const { entry, known, former, displaced } = arrival;
  const { names } = context.catalog;
  const inherited = nameOf(entry);
  if (!former || inherited === undefined) return inherited;
  if (known && displaced && (await removeOutput(displaced))) return nameOf(known);
  if (candidates.includes(inherited)) {
    await names.release(inherited, former.id);
    if (await names.claim(inherited, entry.id)) return inherited;
  }
  return nameOf(await claimOutput(context, entry, candidates));
}

/**
 * Records a file, and gives it an output name. `relative` is its place in its folder, which its output mirrors.
 * The record is written before any job is added, so a crash at any point is mended by the next scan.
 */
export async function admit(context: LibraryContext, arrival: Arrival, relative: string): Promise<Entry> {
  const { catalog, out } = context;
  const { known, former } = arrival;
  const candidates = candidateNames(relative, arrival.entry.id);
  let entry = withOutput(arrival.entry, await nameAfterMove(context, arrival, candidates));
  if (needsOutput(entry) && entry.output === undefined) entry = await claimOutput(context, entry, candidates);
  await catalog.save(entry);

  const [from, name, before] = [nameOf(arrival.entry), nameOf(entry), known && nameOf(known)];
  if (before !== undefined && before !== name) await catalog.names.release(before, entry.id);
  if (former && from !== undefined && name !== undefined && name !== from)
    await moveOutput(join(out, from), join(out, name), entry.source);
  if (former) await forget(context, former);
  return entry;
}
