/** Text that is shown for a time. */
export interface Cue {
  /** In seconds. */
  start: number;
  end: number;
  /** As WebVTT has it: `<i>`, `<b>` and `<u>` are styles, and other such characters are escaped. */
  text: string;
  /** WebVTT's placement, such as `line:0`. */
  settings?: string;
}
