// Takes out of a snapshot what it would otherwise say twice, and wrappers that say nothing.
import { isOneOf } from "../aria/roles";
import { addClue } from "./describe";
import type { Entry } from "./line";

const WRAPPERS = "article banner complementary contentinfo form group list listitem main navigation region search";
const KEPT_WHEN_EMPTY = "cell gridcell columnheader frame canvas video audio";

function essence(text: string): string {
  return text.replace(/\s/g, "").toLowerCase();
}

function isMere(entry: Entry): boolean {
  return isOneOf(entry.role, "img") || entry.role === "" ? !entry.isControl && entry.children.length === 0 : false;
}

function saysNothing(entry: Entry): boolean {
  return !entry.name && !entry.isControl && entry.states.length + entry.details.length === 0;
}

/** Drops each label that stands next to the control that it names. */
export function withoutLabels(entries: Entry[]): Entry[] {
  return entries.filter((entry, index) => {
    const names = (other?: Entry): boolean =>
      other?.isControl === true &&
      !isOneOf(other.role, "link button clickable") &&
      essence(other.name) === essence(entry.name);
    return entry.role !== "" || !(names(entries[index - 1]) || names(entries[index + 1]));
  });
}

/** What stands for `entry`, whose children are tidy already. */
export function tidy(entry: Entry): Entry[] {
  entry.children = withoutLabels(entry.children);
  const [first, second] = entry.children;
  const mere = entry.children.filter(isMere);
  if (entry.name && essence(entry.name).includes(essence(mere.map((child) => child.name).join("")))) {
    entry.children = entry.children.filter((child) => !isMere(child));
  } else if (!entry.name && first?.role === "" && !second) {
    entry.name = first.name;
    entry.children = [];
  }
  if (entry.isControl && !entry.name && entry.children.length === 0 && entry.element) addClue(entry, entry.element);
  if (!saysNothing(entry) || isOneOf(entry.role, KEPT_WHEN_EMPTY)) return [entry];
  const isNeeded = entry.children.length > (isOneOf(entry.role, WRAPPERS) ? 1 : 0);
  return isNeeded ? [entry] : entry.children;
}
