// Gets an element ready for the pointer.
import { hasEverScheduled, version } from "../activity";
import { labelElementsOf } from "../aria/labels";
import { checkedState } from "../aria/states";
import { boxOf, contains, isConnected, isVisible, matches, parentOf } from "../dom";
import { requireFillsKept } from "./filled";
import { elementAt, isInViewport, onScreen, type Point, throughFrame } from "./geometry";
import { guardAgainstAll, guardHover, guardNothing, guardPointer } from "./guard";
import { isAnimated, moving, noteAnimations, placeOf, Rest } from "./motion";
import { Obstacle, Refusal } from "../outcome";
import { type Approach, coveredBy, reachablePoint, scrollForParent } from "./reach";
import { keepTrying, type Request } from "../request";
import { byCss } from "../locate/search";
import { describe } from "../locate/source";
import { requireEnabled, theOne } from "../locate/target";
import { checkableOf, focusedElement } from "./controls";

export interface AimRequest extends Request {
  /** "hover" and "drop" only move the pointer there. */
  gesture: "hover" | "drop" | "press" | "click" | "dblclick" | "auxclick";
  /** Only check that the pointer's arrival is seen, before the gesture itself. */
  isProbe: boolean;
  isKnownStill: boolean;
  /** An earlier try has pressed the target, which then slipped away. */
  isResumed: boolean;
  position?: [number, number];
  /** For `check` and `uncheck`. */
  checked?: boolean;
  /** In a frame: how often a parent has found the way in blocked. */
  blockedTimes?: number;
}

function findCheckable(request: Request): { found: Element; box: Element } {
  const found = theOne(request, (one) => one instanceof HTMLInputElement);
  const box = checkableOf(found);
  if (!box) throw new Refusal("failure", `${request.subject} is ${describe(found)}, which cannot be checked`);
  return { found, box };
}

/** What a person could click to toggle `box`, best first: a styled one is often hidden behind its label. */
function handlesOf(box: Element, found: Element): Element[] {
  const parent = parentOf(box);
  const wrapper = parent && parent !== document.body && byCss([parent], "input, button, select, a").length === 1 ? [parent] : [];
  const { width, height } = boxOf(box);
  const labels = labelElementsOf(box);
  const handles = width > 2 && height > 2 ? [box, ...labels] : [...labels, box];
  return [...new Set([...handles, found, ...(labels.length > 0 ? [] : wrapper)])].filter(isVisible);
}

let pointer: Point | undefined;
let toggled: { found: Element; box: Element; wasMixed: boolean } | undefined;

/** The elements that could take the gesture, best first; none if it has nothing to do. */
export function receivers(request: AimRequest): Element[] {
  const { gesture, checked, subject } = request;
  if (checked === undefined) {
    const element = theOne(request);
    if (gesture !== "hover" && gesture !== "drop") requireEnabled(request, element);
    return [element];
  }
  const { found, box } = findCheckable(request);
  toggled = { found, box, wasMixed: checkedState(box) === "mixed" || (toggled?.box === box && toggled.wasMixed) };
  if (checkedState(box) === checked) return [];
  if (!checked && box instanceof HTMLInputElement && box.type === "radio") {
    throw new Refusal("failure", `${subject} is a radio button, which cannot be unchecked`, ["check another one of its group"]);
  }
  requireEnabled(request, box);
  const handles = handlesOf(box, found);
  if (handles.length === 0) throw new Obstacle(`${subject} is hidden, and so is its label`);
  return handles;
}

function arm(request: AimRequest, element: Element): void {
  const current = (): Element | null => {
    try {
      const all = receivers(request);
      return all.includes(element) ? element : (all[0] ?? null);
    } catch {
      return null;
    }
  };
  const { gesture } = request;
  // A drag sends no pointer events of its own to see, and lists make room for what is dragged.
  if (gesture === "drop") guardNothing();
  else if (request.isProbe || gesture === "hover") guardHover(element, current);
  else if (gesture === "press") guardPointer(element, current);
  else guardPointer(element, current, gesture, request.isResumed);
}

/** Whether a press takes the focus from a field, on a page that may need a moment to answer that. */
function leavesField(target: Element): boolean {
  const field = focusedElement();
  return field !== null && field !== target && matches(field, ":read-write") && hasEverScheduled();
}

/** Waits for the target, and arms the guard. Gives the point to aim at, or null if there is nothing to do. */
export function aim(request: AimRequest): Promise<(Point & { leavesField: boolean }) | null> {
  if (request.isResumed) requireFillsKept(() => false, false);
  const rest = new Rest(request.isKnownStill);
  const dragged = request.gesture === "drop" && pointer ? elementAt(pointer) : null;
  const approach: Approach = {
    position: request.position,
    avoidsControls: request.checked !== undefined,
    excuses: (cover) => dragged !== null && contains(dragged, cover),
  };
  let found: { elements: Element[]; version: number } | undefined;
  let owesScroll = request.blockedTimes !== undefined;

  return keepTrying(request, (afterFrame) => {
    // While the page stays the same, watching for a frame or two needs no new search.
    const known = afterFrame && found?.version === version() ? found.elements : undefined;
    found = undefined;
    const elements = known ?? receivers(request);
    found = { elements, version: version() };
    const [first] = elements;
    if (!first) return null;

    rest.notice(first, afterFrame);
    if (isAnimated(first)) throw moving(request.subject);
    const before = placeOf(first);
    if (owesScroll) scrollForParent(first, request.blockedTimes ?? 0);
    const reached = firstReachable(request.subject, elements, approach);
    if (placeOf(first) !== before || (owesScroll && request.blockedTimes !== 0)) rest.scrolled(first);
    owesScroll = false;
    if (reached instanceof Obstacle) throw new Obstacle(reached.message, reached.explain, !rest.isReached);
    if (!rest.isReached) throw moving(request.subject);
    arm(request, reached.element);
    pointer = reached.point;
    const aimed = { ...onScreen(pointer), leavesField: leavesField(reached.element) };
    if (aimed.leavesField && request.gesture === "click") noteAnimations();
    return aimed;
  });
}

function firstReachable(subject: string, elements: Element[], approach: Approach): { element: Element; point: Point } | Obstacle {
  let obstacle: Obstacle | undefined;
  for (const element of elements) {
    try {
      return { element, point: reachablePoint(subject, element, approach) };
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      obstacle ??= error;
    }
  }
  return obstacle ?? moving(subject);
}

interface PassRequest extends Request {
  point: Point;
  purpose: "pointer" | "keys" | "direct" | "picture";
  isKnownStill: boolean;
}

/** Where a point inside the frame `locator` lies in this document, once nothing here is in the way. */
export async function passThrough(request: PassRequest): Promise<Point> {
  const { subject, purpose } = request;
  const rest = new Rest(request.isKnownStill || purpose !== "pointer");
  let obstacle: Obstacle | undefined;
  const passed = await keepTrying(request, (afterFrame) => {
    const frame = theOne(request);
    const point = throughFrame(frame as HTMLElement, request.point);
    if (purpose === "picture") return point;
    requireEnabled(request, frame);
    rest.notice(frame, afterFrame);
    if (isAnimated(frame) || !rest.isReached) throw moving(subject);
    const hit = isInViewport(point) ? elementAt(point) : null;
    // Waiting here would not help: the frame has to scroll, or take the focus, again.
    if (hit !== frame) obstacle = coveredBy(subject, frame, hit);
    else if (purpose === "keys" && focusedElement() !== frame) obstacle = new Obstacle(`${subject} does not keep the focus`);
    return point;
  });
  if (obstacle) throw obstacle;
  if (purpose === "pointer" || purpose === "keys") guardAgainstAll();
  return purpose === "picture" ? passed : onScreen(passed);
}

/**
 * Waits until a click has had its effect on a box. One that has left the page, or is hidden, has had it.
 * False if it needs another click, as a half-ticked box may.
 */
export function awaitChecked(request: Request & { checked: boolean }): Promise<boolean> {
  return keepTrying(request, () => {
    // Not looked up again: by now its locator may name another row's.
    const { found, box, wasMixed } = toggled ?? {};
    const isDone = !found || !box || !isConnected(box) || checkedState(box) === request.checked || handlesOf(box, found).length === 0;
    if (!isDone && (!wasMixed || checkedState(box) === "mixed")) {
      throw new Obstacle(`${request.subject} was clicked, but stayed ${wasMixed ? "half-ticked" : request.checked ? "unchecked" : "checked"}`);
    }
    toggled = undefined;
    return isDone;
  });
}
