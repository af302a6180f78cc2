// The functions that the runtime may call by name, through observe() in runtime/browser/observe.hpp.
import { endSigns } from "./compile/ending";
import { evidence } from "./compile/evidence";
import { induce } from "./compile/induce";
import { targetAt } from "./compile/point";
import { outline, shownTexts } from "./compile/texts";
import { signReferences } from "./shell";
import { dress } from "./snapshot/dress";
import { snapshot } from "./snapshot/walk";

/** The argument and the result are JSON. */
export type Observer = (target: Element | Document, argument: never) => unknown;

export const observers: Record<string, Observer> = {
  dress,
  endSigns,
  evidence,
  induce,
  outline,
  shownTexts,
  signReferences,
  snapshot,
  targetAt,
};
