// Clicks and drags.
import { isInteractive } from "../aria/states";
import { boxOf, closest, contains, matches, rootOf } from "../dom";
import { isField, meantBy } from "./elements";
import { recordHoversFor } from "./hovers";
import { add, addFailure, amend, type Draft, ifPageTakes, latest, on, retract, type Sent, type Subject, subjectOf } from "./steps";

const SHORTEST_DRAG = 8;
/** On these it matters where. */
const SURFACE = "canvas,svg,video,[role=slider]";

let press: { sent: Sent; element: Element; x: number; y: number; position: number[] } | undefined;

function positionIn(element: Element, event: MouseEvent): number[] {
  const { left, top } = boxOf(element);
  return [Math.round(event.clientX - left), Math.round(event.clientY - top)];
}

function optionsOf(event: MouseEvent, element: Element): Record<string, unknown> {
  const modifiers = ["Control", "Alt", "Shift", "Meta"].filter((key) => event.getModifierState(key));
  const isSurface = matches(element, SURFACE) && boxOf(element).width > 64;
  return {
    position: isSurface ? positionIn(element, event) : undefined,
    modifiers: modifiers.length > 0 ? modifiers : undefined,
    button: event.button === 1 ? "middle" : undefined,
  };
}

function isOnScrollbar(event: MouseEvent, hit: Element): boolean {
  if (hit === document.documentElement) return event.clientX >= hit.clientWidth || event.clientY >= (document.scrollingElement ?? hit).clientHeight;
  const scrolls = hit.scrollHeight > hit.clientHeight || hit.scrollWidth > hit.clientWidth;
  return scrolls && hit.clientWidth > 0 && (event.offsetX >= hit.clientWidth || event.offsetY >= hit.clientHeight);
}

/** A label or a card may have no name of its own, and then the words that were clicked in it say more. */
function subjectAt(element: Element, hit: Element): Subject {
  const isByMarkup = ({ descriptor: { locator } }: Subject): boolean => locator.kind === "css" || locator.kind === "nth";
  const whole = subjectOf(element);
  const words = hit !== element && isByMarkup(whole) && !isInteractive(element) ? subjectOf(hit) : whole;
  return words.descriptor.locator.kind === "text" ? { element, descriptor: words.descriptor } : whole;
}

function beginClick(event: PointerEvent, hit: Element): void {
  press = undefined;
  // A list is recorded by what is chosen from it.
  if (event.button > 1 || isOnScrollbar(event, hit) || closest(hit, (one) => matches(one, "select"))) return;
  if (matches(hit, "html,body") && window === top) {
    add({ verb: "click at", operands: [Math.round(event.clientX), Math.round(event.clientY)] });
    return;
  }
  const element = meantBy(hit);
  recordHoversFor(element);
  const subject = subjectAt(element, hit);
  const sent = add({ verb: "click", operands: [subject.descriptor], with: optionsOf(event, element) }, subject);
  press = { sent, element, x: event.clientX, y: event.clientY, position: positionIn(element, event) };
}

function dragTo(destination: Element, event: MouseEvent): Draft | undefined {
  if (!press?.sent.subject) return undefined;
  const { left, top, width, height } = boxOf(destination);
  const isInMiddle = Math.abs((event.clientX - left) / width - 0.5) < 0.1 && Math.abs((event.clientY - top) / height - 0.5) < 0.1;
  const isSurface = matches(press.element, SURFACE);
  return {
    verb: "drag",
    operands: [press.sent.subject.descriptor, subjectOf(destination).descriptor],
    with: { position: isSurface ? press.position : undefined, to_position: isInMiddle && !isSurface ? undefined : positionIn(destination, event) },
  };
}

function endPress(event: PointerEvent): void {
  if (press?.sent.draft.verb !== "click" || Math.hypot(event.clientX - press.x, event.clientY - press.y) < SHORTEST_DRAG) return;
  const { element, sent, x, y, position } = press;
  if (isField(element)) return;
  if (getSelection()?.isCollapsed === false) {
    retract(sent);
    return;
  }
  const under = rootOf(element).elementsFromPoint(event.clientX, event.clientY);
  const box = boxOf(element);
  const hasMoved = Math.hypot(box.left + (position[0] ?? 0) - x, box.top + (position[1] ?? 0) - y) >= SHORTEST_DRAG;
  const staysOnIt = !hasMoved && under.some((one) => contains(element, one));
  // A hand that slips on a button has still clicked it.
  if (staysOnIt && !matches(element, SURFACE)) return;
  const destination = staysOnIt ? element : under.find((one) => !contains(element, one) && getComputedStyle(one).position !== "fixed");
  const drag = destination && dragTo(destination, event);
  if (drag) amend(sent, drag);
}

export function recordPointer(): void {
  on("pointerdown", beginClick);
  on("pointerup", endPress);
  on("dblclick", () => {
    const [first, second] = [latest(2), latest()];
    if (first?.draft.verb !== "click" || second?.draft.verb !== "click" || first.subject?.element !== second.subject?.element) return;
    retract(second);
    amend(first, { ...first.draft, verb: "doubleclick" });
  });
  on("contextmenu", (event, hit) => {
    if (event.button !== 2) return;
    const subject = subjectOf(meantBy(hit));
    ifPageTakes(event, () => add({ verb: "rightclick", operands: [subject.descriptor], with: optionsOf(event, subject.element) }, subject));
  });
  // A picture that is dragged within the page counts as a file too.
  let isDraggingInPage = false;
  on("dragstart", () => {
    isDraggingInPage = true;
  });
  on("drop", (event, hit) => {
    const drag = dragTo(meantBy(hit), event);
    const hasFiles = Boolean(event.dataTransfer?.files.length);
    if (hasFiles && !isDraggingInPage) addFailure("files were dropped here; write an `upload` in its place");
    if (press && drag && !hasFiles) amend(press.sent, drag);
  });
  on("dragend", () => {
    isDraggingInPage = false;
    if (press?.sent.draft.verb === "click") retract(press.sent);
  });
}
