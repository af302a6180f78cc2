// Points on elements: which ones a pointer could reach, and where a frame's lie in its parent.
import { labelElementsOf } from "./aria/labels";
import { isInteractive } from "./aria/states";
import { boxOf, closest, contains, matches, parentOf, shadowOf } from "./dom";

export interface Point {
  x: number;
  y: number;
}

/** The innermost element that a pointer at `point` would be over. */
export function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const shadow = element && shadowOf(element);
    // Over text that is slotted straight into a root, the host itself comes first.
    const inner = shadow?.elementsFromPoint(x, y).find((one) => one !== element && shadow.contains(one));
    const top = shadow?.elementFromPoint(x, y);
    const next = top && top !== element ? top : inner;
    if (!next) return element;
    element = next;
  }
}

/** Whether a pointer over `hit` counts as being over `element`. */
export function reaches(hit: Element | null, element: Element): boolean {
  if (contains(element, hit)) return true;
  // What is drawn inside a button or a link often lets the pointer through to it.
  if (hit && contains(hit, element) && matches(hit, "button, a[href], label, summary, [role=button], [role=link]")) return true;
  return labelElementsOf(element).some((label) => closest(hit, (one) => one === label || isInteractive(one)) === label);
}

export function isInViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

const shares = [0.5, 0.2, 0.8];

/** Points to try on the parts of `element` that are in the viewport: the middle of each part first. */
export function pointsOn(element: Element): Point[] {
  const rectangles = [...Element.prototype.getClientRects.call(element)];
  const parts = (rectangles.length > 0 ? rectangles : [contentsBox(element)])
    .map(({ left, top, right, bottom }) => {
      const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
      return { x, y, width: Math.min(right, innerWidth) - x, height: Math.min(bottom, innerHeight) - y };
    })
    .filter(({ width, height }) => width > 0 && height > 0)
    .slice(0, 8);
  return shares.flatMap((down) =>
    shares.flatMap((across) => parts.map(({ x, y, width, height }) => ({ x: x + width * across, y: y + height * down }))),
  );
}

/** An element with `display: contents` has no box of its own. */
function contentsBox(element: Element): DOMRect {
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** `offset` counts from the top left of the padding box. */
export function pointAt(element: Element, [x, y]: [number, number]): Point {
  const box = boxOf(element);
  const style = getComputedStyle(element);
  return { x: box.x + parseFloat(style.borderLeftWidth) + x, y: box.y + parseFloat(style.borderTopWidth) + y };
}

/** The rotation, scale and skew with which `element` is drawn. */
function distortionOf(element: Element): DOMMatrix {
  let total = new DOMMatrix();
  for (let one: Element | null = element; one; one = parentOf(one)) {
    const { zoom, rotate, scale, transform } = getComputedStyle(one);
    const parts = [
      `scale(${zoom})`,
      /^\S+$/.test(rotate) && rotate !== "none" ? `rotate(${rotate})` : "",
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`,
      transform === "none" ? "" : transform,
    ];
    total = new DOMMatrix(parts.join(" ")).multiply(total);
  }
  return total;
}

/** Where `point` of the document inside `frame` is drawn. A transform keeps a box's middle its middle. */
export function throughFrame(frame: HTMLElement, point: Point): Point {
  const style = getComputedStyle(frame);
  const x = point.x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const y = point.y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  const { a, b, c, d } = distortionOf(frame);
  const box = boxOf(frame);
  return { x: box.x + box.width / 2 + a * x + c * y, y: box.y + box.height / 2 + b * x + d * y };
}
