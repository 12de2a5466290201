import type { BuiltInPreset } from "./built-in.ts";

/** A name, and the same without any one of its letters. Two names that are one slip apart share one of these. */
type Shortened<
  Name extends string,
  Before extends string = "",
  Found = never,
> = Name extends `${infer Letter}${infer Rest}`
  ? Shortened<Rest, `${Before}${Letter}`, Found | `${Before}${Rest}`>
  : Found | Before;

/** Likely names of an operator's preset, however near they are to a built-in one. */
type Deliberate = "webm" | "webp" | "hlg" | `${string}${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}`;

/** The built-in preset from whose name this one differs by one slip, if any. */
type Meant<Name extends string> = {
  [P in BuiltInPreset]: Shortened<Lowercase<Name>> & Shortened<P> extends never ? never : P;
}[BuiltInPreset];

/** Rules out a request whose preset looks like a misspelt built-in one. Any other name may be an operator's. */
export type WellSpelt<Name extends string> = Name extends BuiltInPreset | Deliberate
  ? unknown
  : [Meant<Name>] extends [never]
    ? unknown
    : { "the preset is misspelt, and should be": Meant<Name> };
