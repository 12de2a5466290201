import { useEffect, useState } from "preact/hooks";

const refreshMs = 2000;

/** What `load` gives, asked for again and again while the page is in view. It starts afresh when `key` changes. */
export function useAnswer<T>(key: string, load: () => Promise<T>): { answer?: T; problem?: string } {
  const [state, setState] = useState<{ answer?: T; problem?: string }>({});
  useEffect(() => {
    let isLeft = false;
    async function refresh(isFirst: boolean): Promise<void> {
      if (isLeft) return;
      try {
        const answer = isFirst || !document.hidden ? await load() : undefined;
        if (answer && !isLeft) setState({ answer });
      } catch (error) {
        if (!isLeft) setState((before) => ({ ...before, problem: (error as Error).message }));
      }
      setTimeout(() => void refresh(false), refreshMs);
    }
    void refresh(true);
    return () => {
      isLeft = true;
    };
  }, [key]);
  return state;
}
