// References such as "e12". The runtime hands out the numbers, so none is ever used twice in a browser
// context, whatever the frame or the document.
import { isConnected } from "../dom";

const references = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();

let next = 1;
let resumedAt = 1;

/**
 * Goes on from `first`. References from `confirmed` up were in a reply that the runtime never got, so it
 * may have given their numbers to another frame since.
 */
export function resumeNumbering(first: number, confirmed: number): void {
  for (let number = Math.max(confirmed, resumedAt); number < next; number++) {
    const element = elements.get(`e${String(number)}`)?.deref();
    if (element) references.delete(element);
    elements.delete(`e${String(number)}`);
  }
  next = resumedAt = first;
}

export function nextNumber(): number {
  return next;
}

/** The same reference for as long as the element lives. */
export function refOf(element: Element): string {
  let reference = references.get(element);
  if (reference === undefined) {
    reference = `e${String(next++)}`;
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
