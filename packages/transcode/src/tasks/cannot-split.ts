/** The source turned out not to be one that can be cut exactly. It is no failure: make each output by itself. */
export class CannotSplit extends Error {
  override readonly name = "CannotSplit";
}
