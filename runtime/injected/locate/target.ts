// The one element that a step or a read is about.
import { roleOf } from "../aria/roles";
import { isDisabled } from "../aria/states";
import { closest, contains, isVisible, matches, select } from "../dom";
import { explainAbsence, listRivals } from "./explain";
import { elementAt } from "../input/geometry";
import { locate } from "./locate";
import { Absence, Obstacle } from "../outcome";
import { noteFound, recognise } from "../heal/request";
import { isSettled, type Request } from "../request";
import { describe } from "./source";

function plural(elements: Element[]): string {
  const [role, ...others] = new Set(elements.slice(0, 100).map(roleOf));
  if (!role || others.length > 0 || role === "none") return "elements";
  return /(x|ch)$/.test(role) ? `${role}es` : `${role}s`;
}

export function matchesOf(request: Request): Element[] {
  return locate(request.locator, document, isSettled(request));
}

/** The one visible match, or, if none is visible, the one hidden match that `mayBeHidden` allows. */
export function theOne(request: Request, mayBeHidden: (element: Element) => boolean = () => false, all = matchesOf(request)): Element {
  const visible = all.filter(isVisible);
  const rivals = visible.length > 0 ? visible : all.filter(mayBeHidden);
  const fingerprint = request.heal?.fingerprint;
  if (fingerprint) return recognise(request, fingerprint, rivals);
  const [first] = rivals;
  if (first && rivals.length === 1) return request.heal ? noteFound(request, first) : first;
  if (first) {
    const message = `${String(rivals.length)} ${visible.length > 0 ? "" : "hidden "}${plural(rivals)} match, and ${request.verb} needs one`;
    throw new Obstacle(message, () => (visible.length > 0 ? listRivals(rivals, request.place) : []));
  }
  if (all.length > 0) throw new Obstacle(`${request.subject} is on the page, but not visible`);
  throw new Absence(`nothing matches ${request.subject}`, () => explainAbsence(request.locator, request.place));
}

/** The control that a label stands for, or else the element itself. */
export function controlOf(element: Element): Element {
  if (matches(element, "input, textarea, select, button, a[href], [contenteditable]")) return element;
  const label = closest(element, (one) => one instanceof HTMLLabelElement) as HTMLLabelElement | null;
  return label?.control ?? element;
}

/** Why `element` is not enabled, or null if it is. */
export function whyDisabled(element: Element): string | null {
  const control = closest(element, (one) => matches(one, "button, input, select, textarea, option")) ?? controlOf(element);
  if (isDisabled(element) || isDisabled(control)) return "is disabled";
  // A modal escapes the inertness of what holds it.
  const barrier = closest(element, (one) => matches(one, "[inert], dialog:modal"));
  if (barrier && matches(barrier, "[inert]")) return "is inert";
  const modals = [...select(document, "dialog:modal")];
  const front = modals.at(-1);
  // A modal in a shadow root is not in the list, but an element inside one is in front all the same.
  return front && !barrier ? `is behind the modal ${describe(front)}` : null;
}

/** A step finds a modal's backdrop over its target. A read has to look for the one in front. */
export function isEnabled(request: Request, element: Element): boolean {
  const front = closest(elementAt({ x: 0, y: 0 }), (one) => matches(one, "dialog:modal"));
  return !request.frame?.isDisabled && whyDisabled(element) === null && (!front || contains(front, element));
}

export function visibleAmong(request: Request, elements: Element[]): Element[] {
  return request.frame?.isHidden ? [] : elements.filter(isVisible);
}

export function requireEnabled(request: Request, element: Element): void {
  const reason = whyDisabled(element);
  if (reason !== null) throw new Obstacle(`${request.subject} ${reason}`);
}
