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

/** `null` for what cannot be selected. */
export function selectedState(element: Element): boolean | null {
  if (element instanceof HTMLOptionElement) return element.selected;
  const state = flag(element, "aria-selected");
  return state === undefined && !isOneOf(roleOf(element), "option tab treeitem row gridcell") ? null : state === "true";
}

/** `null` for what opens nothing. A control with a pop-up often has `aria-expanded` only while that is open. */
export function expandedState(element: Element): boolean | null {
  if (matches(element, "details, details > summary")) return matches(element, "details[open], details[open] > summary");
  const state = flag(element, "aria-expanded");
  if (isOneOf(state ?? null, "true false")) return state === "true";
  if (element instanceof HTMLSelectElement) return CSS.supports("selector(:open)") ? matches(element, ":open") : null;
  const popover = element instanceof HTMLButtonElement ? element.popoverTargetElement : null;
  if (popover) return matches(popover, ":popover-open");
  return roleOf(element) === "combobox" || (flag(element, "aria-haspopup") ?? "false") !== "false" ? false : null;
}

/** `null` for what is no toggle button. */
export function pressedState(element: Element): boolean | null {
  const state = flag(element, "aria-pressed") ?? null;
  return isOneOf(state, "true false mixed") ? state === "true" : null;
}

/** Of a heading, or of an item in a tree. */
export function levelOf(element: Element): number | null {
  const role = roleOf(element);
  const stated = Number(flag(element, "aria-level"));
  if (stated >= 1) return stated;
  if (role === "heading") return Number(/^h([1-6])$/.exec(tagOf(element))?.[1] ?? 2);
  if (role !== "treeitem") return null;
  let level = 1;
  closest(element, (one) => {
    if (roleOf(one) === "group") level++;
    return roleOf(one) === "tree";
  });
  return level;
}

/** It or an ancestor has `aria-hidden="true"`, which Chromium ignores on the root and the body. */
export function isAriaHidden(element: Element): boolean {
  return closest(element, (one) => flag(one, "aria-hidden") === "true" && !isOneOf(tagOf(one), "html body")) !== null;
}

/** A control by its role, or the top of an editable area. Listeners and cursors are not looked at. */
export function isInteractive(element: Element): boolean {
  return isOneOf(roleOf(element), INTERACTIVE) || matches(element, "[contenteditable]:read-write");
}
