// What a live session asks of a page, besides steps and snapshots.
import { bind } from "./locate/bound";
import { isFrame } from "./dom";
import { elementOf, refOf } from "./locate/refs";
import { isPassword } from "./snapshot/describe";
import { fieldOf, focusedElement } from "./input/typing";

/** Whether keys for the target, or for what has the focus, go into a password field; or the frame to ask instead. */
export function takesPassword(target: Element | Document): boolean | string {
  const element = target instanceof Element ? fieldOf(target) : focusedElement();
  if (element && isFrame(element)) return refOf(element);
  return element !== null && isPassword(element);
}

/** Signs those of the references that are in this document, so that an element is noticed taking over another's content. */
export function signReferences(_target: unknown, refs: string[]): [reference: string, signature: string][] {
  return bind(refs.flatMap((ref) => elementOf(ref) ?? []));
}
