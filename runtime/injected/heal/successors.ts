// The short list for a model or a person, once a step has not found its element.
import { whileStill } from "../still";
import { isVisible } from "../dom";
import { locate } from "../locate/locate";
import type { Locator } from "../locate/locator";
import { refOf } from "../locate/refs";
import { describe } from "../locate/source";
import { findAgain } from ".";
import { namesIn, unmetDemand } from "./demands";
import { describeElement, type ElementDescriptor, type HealRequest } from "./request";
import { namedInstead } from "./sentences";

interface Successor extends ElementDescriptor {
  ref: string;
  description: string;
}

type Question = Omit<HealRequest, "hasFallbacks"> & { locator: Locator };

function likelyElements({ fingerprint, variables, sentence, locator }: Question): Element[] {
  if (!fingerprint) {
    const [atPath] = locate(locator).filter(isVisible);
    return atPath ? [whileStill(() => namedInstead(atPath, sentence)) ?? [], atPath].flat() : [];
  }
  // A successor's name need not be the locator's, but it must be about the same item.
  const renamed = { ...fingerprint, formerly: namesIn(locator).filter((name) => !variables.includes(name)) };
  return findAgain(fingerprint)
    .candidates()
    .filter(({ element, mayBeSuccessor }) => mayBeSuccessor && unmetDemand(element, locator, renamed, variables) === undefined)
    .map(({ element }) => element);
}

/** The likeliest first. */
export function successors(_: unknown, question: Question): Successor[] {
  return likelyElements(question).map((element) => {
    const { locator, fingerprint } = describeElement(element, question.variables);
    const formerly = namesIn(question.locator);
    return {
      locator,
      fingerprint: formerly.length > 0 ? { ...fingerprint, formerly } : fingerprint,
      ref: refOf(element),
      description: describe(element),
    };
  });
}
