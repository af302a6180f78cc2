// The functions that the runtime may call by name, through observe() in runtime/browser/observe.hpp.
import { actOn } from "./author/acts";
import { copyPage, markTarget, showCopy } from "./author/copy";
import { markup } from "./author/markup";
import { scrollLists, signsOfMore } from "./author/pager";
import { targetAt } from "./author/point";
import { successors } from "./heal/successors";
import { numberStyle } from "./number-style";
import { textBeforePassword } from "./secrets/fields";
import { signReferences } from "./shell";
import { dress } from "./snapshot/dress";
import { snapshot } from "./snapshot/walk";

/** The argument and the result are JSON. */
export type Observer = (target: Element | Document, argument: never) => unknown;

export const observers: Record<string, Observer> = {
  actOn,
  copyPage,
  dress,
  markTarget,
  markup,
  numberStyle,
  scrollLists,
  showCopy,
  signReferences,
  signsOfMore,
  snapshot,
  successors,
  targetAt,
  textBeforePassword,
};
