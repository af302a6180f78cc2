// Which element a person means, and what sort it is.
import { isInteractive } from "../aria/states";
import { closest, matches, parentOf } from "../dom";

const NOT_TYPED = "button submit reset image checkbox radio file".split(" ");

/** The control around `hit`, else the outermost of what shows a hand, else the drawing or the element itself. */
export function meantBy(hit: Element): Element {
  const control = closest(hit, (one) => isInteractive(one) || matches(one, "label,[draggable=true]"));
  const showsHand = (one: Element | null): boolean => one !== null && getComputedStyle(one).cursor === "pointer";
  const clickable = showsHand(hit) ? closest(hit, (one) => one === control || !showsHand(parentOf(one))) : null;
  const drawing = closest(hit, (one) => matches(one, "svg"));
  // A panel that merely takes focus is not what was aimed at.
  const isPanel = control !== null && !matches(control, "a,button,label,summary,[contenteditable]") && control.childElementCount > 3;
  return clickable ?? (isPanel ? null : control) ?? drawing ?? hit;
}

export function isBox(element: Element): element is HTMLInputElement & { type: "checkbox" | "radio" } {
  return matches(element, "input[type=checkbox i],input[type=radio i]");
}

export function isFileInput(element: Element): element is HTMLInputElement & { type: "file" } {
  return matches(element, "input[type=file i]");
}

export function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !NOT_TYPED.includes(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

export function textIn(field: Element): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field instanceof HTMLElement ? field.innerText.replace(/\n$/, "") : "";
}

/** It offers choices as keys are pressed. */
export function suggests(field: Element): boolean {
  return matches(field, "[role=combobox],[role=combobox] *,[aria-autocomplete=list],[aria-autocomplete=both]");
}
