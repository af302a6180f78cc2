// The check that a person means by pointing at an element.
import { checkedState, isInteractive } from "../aria/states";
import { closest, renderedText } from "../dom";
import type { Locator } from "../locate/locator";
import { secretIn } from "../secrets/fields";
import { isField, textIn } from "./elements";
import { add, type Draft, subjectOf } from "./steps";

const LONGEST_TEXT = 80;

export function checkedBy(hit: Element): Element {
  const control = closest(hit, isInteractive);
  return control && renderedText(control) === renderedText(hit) ? control : hit;
}

function says(locator: Locator, text: string): boolean {
  return locator.kind === "inside" ? says(locator.parts[0], text) : "text" in locator && locator.text === text;
}

export function recordCheck(element: Element): void {
  const { descriptor } = subjectOf(element);
  const check = (read: Draft["read"], ...wanted: string[]): void => {
    add({ verb: "expect", operands: [descriptor, ...wanted], read });
  };
  const state = checkedState(element);
  const text = renderedText(element);
  if (typeof state === "boolean") check(state ? "checked" : "unchecked");
  else if (secretIn(element)) check("visible");
  else if (element instanceof HTMLSelectElement) check("value", element.value);
  else if (isField(element) && "value" in element) check("value", textIn(element));
  else if (text === "" || says(descriptor.locator, text)) check("visible");
  else check("text", text.length > LONGEST_TEXT ? Array.from(text).slice(0, LONGEST_TEXT).join("").replace(/ \S*$/, "") : text);
}
