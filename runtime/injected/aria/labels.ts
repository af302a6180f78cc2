// The elements that label another: its <label>s and the targets of aria-labelledby.
import { attribute, rootOf, select, tagOf } from "../dom";

type Index = Map<Element, HTMLLabelElement[]>;

let indexes: Map<Node, Index> | null = null;

/** Runs `lookup`, which must not change the page, reading each tree's labels only once. */
export function withCache<Value>(lookup: () => Value): Value {
  if (indexes) return lookup();
  indexes = new Map();
  try {
    return lookup();
  } finally {
    indexes = null;
  }
}

function indexOf(root: Document | ShadowRoot): Index {
  const index: Index = new Map();
  for (const label of select(root, "label")) {
    if (!(label instanceof HTMLLabelElement)) continue;
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
}

/** Custom elements may be, if they take part in forms. */
export function isLabelable(element: Element): boolean {
  return /^(button|input|meter|output|progress|select|textarea)$|-/.test(tagOf(element));
}

export function labelElementsOf(element: Element): HTMLLabelElement[] {
  if (!isLabelable(element)) return [];
  // The built-in `labels` walks the whole tree for each control.
  const root = rootOf(element);
  const index = indexes?.get(root) ?? indexOf(root);
  indexes?.set(root, index);
  return index.get(element) ?? [];
}

/** The elements whose ids are listed in the attribute `name`. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = rootOf(element);
  // The root of a detached element is an element.
  return root instanceof Element ? [] : ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}
