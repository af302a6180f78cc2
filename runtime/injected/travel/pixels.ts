// Copies what is drawn in a canvas, a video, or an image that has no lasting address.

export type Drawn = HTMLCanvasElement | HTMLVideoElement | HTMLImageElement;

const LONGEST_SIDE = 1024;

function sizeOf(element: Drawn): [number, number] {
  if (element instanceof HTMLCanvasElement) return [element.width, element.height];
  return element instanceof HTMLVideoElement ? [element.videoWidth, element.videoHeight] : [element.naturalWidth, element.naturalHeight];
}

/** Through a canvas of our own, since reading the page's would change how the browser draws it. */
export function pixelsOf(element: Drawn): string | undefined {
  const [width, height] = sizeOf(element);
  if (width === 0 || height === 0) return undefined;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const copy = Object.assign(document.createElement("canvas"), { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  try {
    copy.getContext("2d", { willReadFrequently: true })?.drawImage(element, 0, 0, copy.width, copy.height);
    return copy.toDataURL(element instanceof HTMLVideoElement ? "image/jpeg" : "image/png");
  } catch {
    // It shows something from another origin.
    return undefined;
  }
}
