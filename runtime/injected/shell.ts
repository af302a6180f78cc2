// What a live session asks of a page, besides steps and snapshots.
import { bind } from "./locate/bound";
import { elementOf } from "./locate/refs";
import { whileStill } from "./still";

/** Signs those of the references that are in this document, so that an element is noticed taking over another's content. */
export function signReferences(_target: unknown, refs: string[]): [reference: string, signature: string][] {
  return whileStill(() => bind(refs.flatMap((ref) => elementOf(ref) ?? [])));
}
