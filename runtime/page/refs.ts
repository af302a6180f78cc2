// References such as "e12". The runtime hands out the numbers, so none is ever used twice in a browser
// context, whatever the frame or the document.
import { isConnected } from "./dom";

const references = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();

export const numbering = { next: 1 };

/** The same reference for as long as the element lives. */
export function refOf(element: Element): string {
  let reference = references.get(element);
  if (reference === undefined) {
    reference = `e${String(numbering.next++)}`;
    references.set(element, reference);
    elements.set(reference, new WeakRef(element));
  }
  return reference;
}

/** The element, if it is still in the document. */
export function elementOf(reference: string): Element | null {
  const element = elements.get(reference)?.deref();
  return element && isConnected(element) ? element : null;
}
