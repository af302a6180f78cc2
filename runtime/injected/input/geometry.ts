// Points on elements: which ones a pointer could reach, and where a frame's lie in its parent.
import { labelElementsOf } from "../aria/labels";
import { isInteractive } from "../aria/states";
import { boxOf, closest, contains, hasArea, matches, parentOf, shadowOf, surfaceOf } from "../dom";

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
  const { left, top, right, bottom } = viewport();
  return x >= left && y >= top && x < right && y < bottom;
}

/** Input counts from the corner of what the screen shows. */
export function onScreen({ x, y }: Point): Point {
  const { left, top } = viewport();
  return { x: x - left, y: y - top };
}

const shares = [0.5, 0.2, 0.8];

/** Points to try on the parts of `element` that are in the viewport: the middle of each part first. */
export function pointsOn(element: Element, view = viewport()): Point[] {
  const parts = partsOf(element)
    .map((part) => overlap(part, view))
    .filter(hasArea)
    .slice(0, 8);
  return shares.flatMap((down) =>
    shares.flatMap((across) => parts.map(({ x, y, width, height }) => ({ x: x + width * across, y: y + height * down }))),
  );
}

/** Points for what those miss: a shape that is only an outline, or the little that panels leave in view. */
export function lastPointsOn(element: Element): Point[] {
  let view = viewport();
  for (let one = parentOf(element); one && one !== document.body; one = parentOf(one)) {
    if (getComputedStyle(one).overflow !== "visible") view = overlap(view, boxOf(one));
  }
  const points = pointsOn(element, view);
  if (!(element instanceof SVGGeometryElement)) return points;
  const along = (share: number): Point => {
    const { x, y } = element.getPointAtLength(element.getTotalLength() * share).matrixTransform(element.getScreenCTM() ?? undefined);
    return { x, y };
  };
  return [...points, ...shares.map(along).filter(isInViewport)];
}

/** A phone shows only a part of the viewport of a page that is wider than its screen. */
function viewport(): DOMRect {
  const shown = window === top && !("hagHasNoLayout" in globalThis) ? visualViewport : null;
  return shown ? new DOMRect(shown.offsetLeft, shown.offsetTop, shown.width, shown.height) : new DOMRect(0, 0, innerWidth, innerHeight);
}

function overlap(a: DOMRect, b: DOMRect): DOMRect {
  const [x, y] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(x, y, Math.max(Math.min(a.right, b.right) - x, 0), Math.max(Math.min(a.bottom, b.bottom) - y, 0));
}

function partsOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return [boxOfArea(element)];
  const own = [...Element.prototype.getClientRects.call(element)];
  if (own.some(hasArea)) return own;
  // With `display: contents`, or with no size, it is where its content is.
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()];
}

function boxOfArea(area: HTMLAreaElement): DOMRect {
  const image = boxOf(surfaceOf(area));
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (numbers.length < 3) return image;
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_, index) => index % 2 === 0);
  const ys = corners.filter((_, index) => index % 2 === 1);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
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
