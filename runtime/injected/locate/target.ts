// The one element that a step or a read is about.
import { roleOf } from "../aria/roles";
import { boxOf, isVisible, parentOf } from "../dom";
import { explainAbsence, listRivals } from "./explain";
import { locate } from "./locate";
import { Absence, Obstacle, Refusal } from "../outcome";
import { extension } from "../parts";
import { whyUnsuited } from "./playwright-rules";
import { isSettled, keepTrying, type Request } from "../request";
import { controlOf, whyDisabled, whyInert } from "../input/controls";
import { noteTargets } from "../travel/hook";

function plural(elements: Element[]): string {
  const [role, ...others] = new Set(elements.slice(0, 100).map(roleOf));
  if (!role || others.length > 0 || role === "none") return "elements";
  return /(x|ch)$/.test(role) ? `${role}es` : `${role}s`;
}

export function matchesOf(request: Request): Element[] {
  return locate(request.locator, document, isSettled(request));
}

/** A panel that is folded away keeps the boxes of its content, and cuts them all off. */
function isFoldedAway(element: Element): boolean {
  for (let one: Element | null = element; one && one !== document.body; one = parentOf(one)) {
    const { overflowX, overflowY, position, display } = getComputedStyle(one);
    const { width, height } = boxOf(one);
    const isBlock = display !== "contents" && display !== "inline";
    if (one !== element && isBlock && ((height < 1 && overflowY !== "visible") || (width < 1 && overflowX !== "visible"))) return true;
    if (position === "fixed" || position === "absolute") return false;
  }
  return false;
}

/** A twin that no person could get at makes nothing ambiguous. */
function withinReach(twins: Element[]): Element[] {
  const mostTwins = 50;
  if (twins.length === 1 || twins.length > mostTwins) return twins;
  const free = twins.filter((one) => whyInert(one) === null && !isFoldedAway(one));
  return free.length > 0 ? free : twins;
}

/** To Playwright, a second match is an error at once, though it be hidden. */
export function requireNoRival(request: Request, all: Element[]): void {
  if (request.locator.kind !== "playwright" || all.length < 2) return;
  const hidden = all.filter((one) => !isVisible(one)).length;
  const count = `${String(all.length)} ${plural(all)} match${hidden > 0 ? `, ${String(hidden)} of them hidden` : ""}`;
  throw new Refusal("failure", `${count}, and ${request.subject} allows one`, listRivals(all.filter(isVisible), request.place));
}

/** The one visible match, or, if none is visible, the one hidden match that `mayBeHidden` allows. */
export function theOne(request: Request, mayBeHidden: (element: Element) => boolean = () => false, all = matchesOf(request)): Element {
  requireNoRival(request, all);
  const flaw = request.locator.kind === "playwright" && all[0] ? whyUnsuited(request.verb, all[0], controlOf(all[0])) : null;
  if (flaw !== null) throw new Obstacle(`${request.subject} ${flaw}`);
  const visible = all.filter(isVisible);
  const rivals = visible.length > 0 ? withinReach(visible) : all.filter(mayBeHidden);
  noteTargets(request, rivals);
  const healer = request.heal && extension.healer;
  const fingerprint = request.heal?.fingerprint;
  if (healer && fingerprint) return healer.recognise(request, fingerprint, rivals);
  const [first] = rivals;
  if (first && rivals.length === 1) return healer ? healer.noteFound(request, first) : first;
  if (first) {
    const message = `${String(rivals.length)} ${visible.length > 0 ? "" : "hidden "}${plural(rivals)} match, and ${request.verb} needs one`;
    throw new Obstacle(message, () => (visible.length > 0 ? listRivals(rivals, request.place) : []));
  }
  if (all.length > 0) throw new Obstacle(`${request.subject} is on the page, but not visible`);
  throw new Absence(`nothing matches ${request.subject}`, () => explainAbsence(request.locator, request.place));
}

/** For a check that has failed. A target that has a visible match was not at fault. */
export function explainMiss(request: Request): string[] {
  const all = matchesOf(request);
  if (all.length === 0) return explainAbsence(request.locator, request.place);
  return all.some(isVisible) ? [] : [`${request.subject} is on the page, but not visible`];
}

export function findOne(request: Request): Promise<Element> {
  return keepTrying(request, () => theOne(request, () => true));
}

export function visibleAmong(request: Request, elements: Element[]): Element[] {
  return request.frame?.isHidden ? [] : elements.filter(isVisible);
}

export function requireEnabled(request: Request, element: Element): void {
  const reason = whyDisabled(element);
  if (reason !== null) throw new Obstacle(`${request.subject} ${reason}`);
}
