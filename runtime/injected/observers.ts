// The functions that the runtime may call by name, through observe() in runtime/browser/observe.hpp.
import { copyPage, markTarget, showCopy } from "./author/copy";
import { markup } from "./author/markup";
import { hasMorePages } from "./author/pager";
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
  copyPage,
  dress,
  hasMorePages,
  markTarget,
  markup,
  numberStyle,
  showCopy,
  signReferences,
  snapshot,
  successors,
  targetAt,
  textBeforePassword,
};
