// The control that an element stands for, and whether it can be used.
import { checkedState, isDisabled } from "../aria/states";
import { closest, contains, matches, select, shadowOf } from "../dom";
import { elementAt } from "./geometry";
import { byCss } from "../locate/search";
import { describe } from "../locate/source";
import { remembered } from "../still";

export function focusedElement(): Element | null {
  let element = document.activeElement;
  for (let inner; (inner = element && shadowOf(element)?.activeElement); ) element = inner;
  return element;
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
  return isDisabled(element) || isDisabled(control) ? "is disabled" : whyInert(element);
}

const lastModalIn = remembered((root: Document) => [...select(root, "dialog:modal")].at(-1) ?? null);
const modalAtCorner = remembered(() => closest(elementAt({ x: 0, y: 0 }), (one) => matches(one, "dialog:modal")));

export function whyInert(element: Element): string | null {
  // A modal escapes the inertness of what holds it.
  const barrier = closest(element, (one) => matches(one, "[inert], dialog:modal"));
  if (barrier && matches(barrier, "[inert]")) return "is inert";
  const front = lastModalIn(document);
  // A modal in a shadow root is not in the list, but an element inside one is in front all the same.
  return front && !barrier ? `is behind the modal ${describe(front)}` : null;
}

/** A step finds a modal's backdrop over its target. A read has to look for the one in front. */
export function isEnabled(element: Element): boolean {
  const front = modalAtCorner(document);
  return whyDisabled(element) === null && (!front || contains(front, element));
}

const checkables = "input:is([type=checkbox i], [type=radio i]), [role=checkbox], [role=radio], [role=switch]";

/** The box that `element` is, labels, or is wrapped around. */
export function checkableOf(element: Element): Element | null {
  const control = controlOf(element);
  if (checkedState(control) !== null) return control;
  const [only, ...others] = byCss([element], checkables);
  return only && others.length === 0 ? only : null;
}
