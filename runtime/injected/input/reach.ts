// Brings an element into view, and finds a point at which nothing covers it.
import { isInteractive } from "../aria/states";
import { closest, contains, matches, parentOf, renderedText, select, surfaceOf } from "../dom";
import { elementAt, isInViewport, lastPointsOn, type Point, pointAt, pointsOn, reaches } from "./geometry";
import { placeOf } from "./motion";
import { Obstacle } from "../outcome";
import { describe } from "../locate/source";

export interface Approach {
  position?: [number, number];
  /** Keep off other controls inside it, such as a link in a checkbox's label. */
  avoidsControls?: boolean;
  /** Covers that do not count. */
  excuses?: (cover: Element) => boolean;
}

/** Ending in the middle leaves the page as a person would, when no alignment helps. */
const alignments: ScrollLogicalPosition[] = ["center", "end", "start", "center"];

export function scrollIntoView(element: Element, block: ScrollLogicalPosition): void {
  const boxed = closest(surfaceOf(element), (one) => getComputedStyle(one).display !== "contents") ?? element;
  Element.prototype.scrollIntoView.call(boxed, { block, inline: block === "center" ? "nearest" : block, behavior: "instant" });
}

/** Scrolls in the way that a parent frame has asked for, the `attempt`th time that it saw no way in. */
export function scrollForParent(element: Element, attempt: number): void {
  scrollIntoView(element, attempt === 0 ? "nearest" : (alignments[(attempt - 1) % 3] ?? "center"));
}

function candidates(element: Element, { position }: Approach): Point[] {
  return position ? [pointAt(element, position)].filter(isInViewport) : pointsOn(element);
}

const commands = "button, a[href], [role=button], [role=link]";

/** A card that is a button may hold a smaller one, which does something else. */
function isOnInnerCommand(point: Point, element: Element): boolean {
  const inner = closest(elementAt(point), (one) => one === element || matches(one, commands));
  return inner !== null && inner !== element && contains(element, inner) && renderedText(inner) !== renderedText(element);
}

function freePoint(element: Element, approach: Approach, points = candidates(element, approach)): Point | undefined {
  const isFree = (point: Point): boolean => {
    const hit = elementAt(point);
    if (!reaches(hit, element)) return hit !== null && (approach.excuses?.(hit) ?? false);
    return !approach.avoidsControls || closest(hit, (one) => one === element || (isInteractive(one) && !(one instanceof HTMLInputElement))) === element;
  };
  const holdsCommands = matches(element, commands) && select(element, commands).length > 0;
  return (holdsCommands ? points.find((point) => isFree(point) && !isOnInnerCommand(point, element)) : undefined) ?? points.find(isFree);
}

/** The outermost part of a cover that does not also hold the target says most about it. */
export function coveredBy(subject: string, element: Element, hit: Element | null): Obstacle {
  if (!hit) return new Obstacle(`${subject} is outside the viewport, and scrolling does not bring it in`);
  if (contains(hit, element)) {
    const reason = getComputedStyle(element).pointerEvents === "none" ? "has `pointer-events: none`" : `is cut off or covered by ${describe(hit)}`;
    return new Obstacle(`${subject} ${reason}`);
  }
  const cover = closest(hit, (one) => getComputedStyle(one).position !== "static" || contains(parentOf(one) ?? one, element));
  return new Obstacle(`${subject} is covered by ${describe(cover ?? hit)}`);
}

/** Where and when no alignment helped, so that a page is not scrolled back and forth while a step waits. */
const hopeless = new WeakMap<Element, { place: string; time: number }>();

export function reachablePoint(subject: string, element: Element, approach: Approach): Point {
  if ("hagHasNoLayout" in globalThis) return { x: 0, y: 0 };
  const tried = hopeless.get(element);
  const isHopeless = tried?.place === placeOf(element) && performance.now() - tried.time < 1000;
  let point = freePoint(element, approach);
  for (const block of isHopeless ? [] : alignments) {
    if (point) break;
    scrollIntoView(element, block);
    const wanted = approach.position && pointAt(element, approach.position);
    if (wanted && !isInViewport(wanted)) {
      scrollBy({ left: wanted.x - innerWidth / 2, top: wanted.y - innerHeight / 2, behavior: "instant" });
    }
    point = freePoint(element, approach);
  }
  if (!approach.position) point ??= freePoint(element, approach, lastPointsOn(element));
  if (point) return point;
  if (!isHopeless) hopeless.set(element, { place: placeOf(element), time: performance.now() });
  const [first] = candidates(element, approach);
  throw coveredBy(subject, element, first ? elementAt(first) : null);
}
