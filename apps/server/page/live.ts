import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./requests.ts";

/** The server reports a Redis that is away within 5 s, so a longer silence is its own. */
const timeoutMs = 6000;

export interface Live<T> {
  /** The latest answer, which is stale while there is an error. */
  data?: T;
  error?: Error;
  refresh: () => Promise<unknown>;
}

/** Keeps asking while the page is in view, and starts afresh when `key` changes. Without `load`, that is a path. */
export function useLive<T>(
  key: string,
  refreshMs = 1000,
  load = (signal: AbortSignal) => ask<T>(key, undefined, signal),
): Live<T> {
  const [state, setState] = useState<Omit<Live<T>, "refresh">>({});
  const latest = useRef<{ request?: AbortController; timer?: number }>({}).current;

  function stop() {
    latest.request?.abort();
    latest.request = undefined;
    clearTimeout(latest.timer);
  }

  async function refresh() {
    stop();
    const [request, start] = [new AbortController(), performance.now()];
    latest.request = request;
    latest.timer = window.setTimeout(() => request.abort(), timeoutMs);
    const news = await load(request.signal).then(
      (data) => ({ data, error: undefined }),
      (error: Error) => ({ error }),
    );
    if (latest.request !== request) return;
    stop();
    setState((old) => ({ ...old, ...news }));
    // What is costly to answer, such as a search of a deep queue, is asked less often.
    const restMs = news.error ? 0 : 4 * (performance.now() - start);
    latest.timer = window.setTimeout(poll, Math.max(refreshMs, restMs));
  }

  function poll() {
    if (!document.hidden) void refresh();
  }

  useEffect(() => {
    void refresh();
    document.addEventListener("visibilitychange", poll);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", poll);
    };
  }, [key]);

  return { ...state, refresh };
}
