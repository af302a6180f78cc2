// The elements that label another: its <label>s and the targets of aria-labelledby.
import { attribute, rootOf, select, tagOf } from "../dom";
import { remembered } from "../still";

/** The built-in `labels` walks the whole tree for each control. */
const labelsIn = remembered((root: Document | ShadowRoot) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of select(root, "label")) {
    if (!(label instanceof HTMLLabelElement)) continue;
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

/** Custom elements may be, if they take part in forms. */
export function isLabelable(element: Element): boolean {
  return /^(button|input|meter|output|progress|select|textarea)$|-/.test(tagOf(element));
}

export function labelElementsOf(element: Element): HTMLLabelElement[] {
  return (isLabelable(element) ? labelsIn(rootOf(element)).get(element) : undefined) ?? [];
}

/** The elements whose ids are listed in the attribute `name`. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = rootOf(element);
  // The root of a detached element is an element.
  return root instanceof Element ? [] : ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}
