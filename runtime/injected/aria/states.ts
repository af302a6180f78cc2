// The states of a control, whether HTML or ARIA declares them.
import { attribute, closest, isVisible, matches, tagOf } from "../dom";
import { isOneOf, roleOf } from "./roles";

const CHECKABLE = "checkbox radio switch menuitemcheckbox menuitemradio";
const INTERACTIVE = `${CHECKABLE} button link textbox searchbox combobox listbox option slider spinbutton tab menuitem treeitem`;

function flag(element: Element, name: string): string | undefined {
  return attribute(element, name)?.trim().toLowerCase();
}

/** The nearest `aria-disabled` decides, as it holds for everything inside. */
export function isDisabled(element: Element): boolean {
  // What is inside a disabled button gets no clicks either. A fieldset disables only its controls.
  if (matches(element, ":disabled") || closest(element, (one) => matches(one, "button:disabled"))) return true;
  const marked = closest(element, (one) => isOneOf(flag(one, "aria-disabled") ?? null, "true false"));
  return marked !== null && flag(marked, "aria-disabled") === "true";
}

export function isReadOnly(element: Element): boolean {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (isField && element.readOnly) || flag(element, "aria-readonly") === "true";
}

/** `null` for what cannot be checked. */
export function checkedState(element: Element): boolean | "mixed" | null {
  // A drawn switch may cancel the clicks on its hidden box, which then has a state of its own.
  const isStandIn = matches(element, "[role=switch][aria-checked]") && !isVisible(element);
  if (element instanceof HTMLInputElement && isOneOf(element.type, "checkbox radio") && !isStandIn) {
    return element.type === "checkbox" && element.indeterminate ? "mixed" : element.checked;
  }
  const role = roleOf(element);
  const state = flag(element, "aria-checked");
  if (!isOneOf(role, CHECKABLE) && !(state && isOneOf(role, "option treeitem"))) return null;
  return state === "mixed" && isOneOf(role, "checkbox menuitemcheckbox") ? "mixed" : state === "true";
}

/** It or an ancestor has `aria-hidden="true"`, which Chromium ignores on the root and the body. */
export function isAriaHidden(element: Element): boolean {
  return closest(element, (one) => flag(one, "aria-hidden") === "true" && !isOneOf(tagOf(one), "html body")) !== null;
}

/** A control by its role, or the top of an editable area. Listeners and cursors are not looked at. */
export function isInteractive(element: Element): boolean {
  return isOneOf(roleOf(element), INTERACTIVE) || matches(element, "[contenteditable]:read-write");
}
