/** For a step on the disk whose failure is an answer, or does no harm. */
export function orElse<T>(fallback: T, attempt: () => T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}
