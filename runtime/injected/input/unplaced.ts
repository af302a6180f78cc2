// Clicks for a browser with no layout: the events go to the element, and not to a point.
import { delay } from "../activity";
import { closest, matches } from "../dom";
import { keepTrying } from "../request";
import { type AimRequest, receivers } from "./pointer";

let planned: { element: Element; gesture: AimRequest["gesture"] } | undefined;

/** Waits for the target. False if there is nothing to do. */
export function planGesture(request: AimRequest): Promise<boolean> {
  return keepTrying(request, () => {
    const [element] = receivers(request);
    planned = element && { element, gesture: request.gesture };
    return planned !== undefined;
  });
}

function send(element: Element, type: string, details: MouseEventInit): boolean {
  const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
  return element.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...details }));
}

function moveFocus(element: Element): void {
  const taker = closest(element, (one) => matches(one, "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]"));
  if (taker instanceof HTMLElement) taker.focus();
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function pressAndRelease(element: Element, details: MouseEventInit): void {
  send(element, "pointerdown", details);
  if (send(element, "mousedown", details)) moveFocus(element);
  send(element, "pointerup", details);
  send(element, "mouseup", details);
}

export async function makeGesture(): Promise<null> {
  const { element, gesture } = planned ?? {};
  planned = undefined;
  if (!element) return null;
  if (gesture === "auxclick") {
    pressAndRelease(element, { button: 2 });
    send(element, "contextmenu", { button: 2 });
  } else {
    for (const detail of gesture === "dblclick" ? [1, 2] : [1]) {
      pressAndRelease(element, { detail });
      send(element, "click", { detail });
    }
    if (gesture === "dblclick") send(element, "dblclick", { detail: 2 });
  }
  // A navigation starts in the page's next task.
  await delay(0);
  return null;
}
