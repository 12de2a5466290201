/** How long things are kept. */
export const kept = {
  /** A host and its pause, after it was last seen. */
  hostSeconds: 30 * 86_400,
  /** A day's totals: over a year, for an annual bill. */
  usageDays: 400,
  /** A webhook. They are also queued for this long after the last process that wants them has gone. */
  webhookSeconds: 7 * 86_400,
};
