import pLimit from "p-limit";
import { useEffect, useRef } from "preact/hooks";

/** A new poster takes the server a moment, and a browser has only six connections to it. The player needs the others. */
const loading = pLimit(2);

/** `seen` is the share of the video that lies behind the viewer. Without a picture, the frame stays empty. */
export function Poster({ id, seen = 0 }: { id: string | undefined; seen?: number }) {
  const picture = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const image = picture.current;
    if (!image || !id) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      void loading(async () => {
        if (!image.isConnected) return;
        image.src = `/v1/library/${id}/poster`;
        await image.decode().catch(() => image.removeAttribute("src"));
      });
    });
    observer.observe(image);
    return () => observer.disconnect();
  }, [id]);
  return (
    <span class="poster">
      <img ref={picture} alt="" />
      {seen > 0 && <progress value={seen} aria-label="Seen so far" />}
    </span>
  );
}
