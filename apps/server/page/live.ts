import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./requests.ts";

const refreshMs = 1000;

/** The server reports a Redis that is away within 5 s, so a longer silence is its own. */
const timeoutMs = 6000;

export interface Live<T> {
  /** The latest answer, which is stale while there is an error. */
  data?: T;
  error?: Error;
  refresh: () => Promise<unknown>;
}

/** Keeps asking for a path while the page is in view. */
export function useLive<T>(path: string): Live<T> {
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
    const news = await ask<T>(path, undefined, request.signal).then(
      (data) => ({ data, error: undefined }),
      (error: Error) => ({ error }),
    );
    if (latest.request !== request) return;
    stop();
    setState((old) => ({ ...old, ...news }));
    // What is costly to answer, such as a search of a deep queue, is asked less often.
    latest.timer = window.setTimeout(
      poll,
      Math.max(refreshMs, news.error ? 0 : 4 * (performance.now() - start)),
    );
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
  }, [path]);

  return { ...state, refresh };
}
