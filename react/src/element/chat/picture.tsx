import { type ReactNode, useEffect, useRef } from "react";
import type { PictureProps } from "../../chat/picture.js";

// It is sharp at the largest size at which the chat draws one.
const MOST_PIXELS = 1200;

/** The build puts this in place of chat/picture.tsx, since `default-src 'self'` blocks a data: URL. */
export function Picture({ url, name, onError }: PictureProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another picture is drawn again
  useEffect(() => {
    const replaced = new AbortController();
    draw(url, canvas.current as HTMLCanvasElement, replaced.signal).catch(onError);
    return () => replaced.abort();
  }, [url]);
  return <canvas ref={canvas} className="pilot-picture" role="img" aria-label={name} />;
}

async function draw(url: string, canvas: HTMLCanvasElement, replaced: AbortSignal): Promise<void> {
  const text = atob(url.slice(url.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  if (!replaced.aborted) {
    const scale = Math.min(1, MOST_PIXELS / Math.max(bitmap.width, bitmap.height));
    canvas.width = Math.ceil(bitmap.width * scale);
    canvas.height = Math.ceil(bitmap.height * scale);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  }
  bitmap.close();
}
