// Checks an element that has no fingerprint against what its recording does have: a sentence, or a name among its selectors.
import { whileStill } from "../still";
import { attribute, isVisible, matches, parentOf, renderedText, select } from "../dom";
import { locate } from "../locate/locate";
import type { Locator } from "../locate/locator";
import { quote } from "../locate/source";
import { namesIn } from "./demands";
import { isTelling, withoutCounts } from "./steady";
import { piecesOf, Surroundings } from "./surroundings";
import { CONTROL, isTickable, kindOf, peersOf, saysTheSame, subjectOf, traitsOf, twinsOf } from "./traits";
import { isLongerOrShorter, meaningOf, mentions } from "./words";

const MOST_READ = 1000;

/** All that a recording with no fingerprint has: what it said of the step, and whether the locator's alternatives are its own. */
export interface Recorded {
  sentence: string;
  hasFallbacks: boolean;
}

/** Whether the sentence has every word of the name. "Log in" is in "the login button". */
function says(sentence: string, name: string): boolean {
  const [said, words] = [meaningOf(sentence), meaningOf(withoutCounts(name))];
  const isJoined = said.some((_, at) => [1, 2, 3].some((count) => said.slice(at, at + count).join("") === words.join("")));
  return words.length > 0 && (isJoined || words.every((word) => said.includes(word)));
}

/** The control of its kind whose name the sentence says, if that is longer than any of `element`'s that it says. */
export function namedInstead(element: Element, sentence: string): Element | undefined {
  const subject = subjectOf(element);
  const own = traitsOf(subject);
  let best: Element | undefined;
  let longest = Math.max(1, ...own.names.filter((name) => says(sentence, name)).map((name) => name.length));
  for (const peer of peersOf(subject).slice(0, MOST_READ).filter(isVisible)) {
    const {
      role,
      names: [name = ""],
    } = traitsOf(peer);
    if (kindOf(role) === kindOf(own.role) && name.length > longest && mentions(sentence, name))
      [best, longest] = [peer, name.length];
  }
  return best;
}

/** "Dismiss the cookie banner" names no control, and speaks of what is around one. A capital or a quotation mark starts a name. */
function speaksOfSurroundings(sentence: string, element: Element): boolean {
  if (/\s\p{Lu}|["“„«「]|\s'/u.test(sentence)) return false;
  const around = piecesOf(new Surroundings([element]).rowOf(element)).flatMap(({ text, source }) =>
    source === "control" ? [] : text,
  );
  for (let step = parentOf(element), depth = 0; step && depth < 4; step = parentOf(step), depth++)
    around.push(attribute(step, "id") ?? "", attribute(step, "class") ?? "", attribute(step, "aria-label") ?? "");
  const words = around.flatMap(meaningOf);
  return meaningOf(sentence).some((said) => said.length > 4 && words.some((word) => word.startsWith(said)));
}

/** "Delete Ada" is not about the Delete in Grace's row while a twin is in Ada's. */
function speaksOfOtherRow(sentence: string, element: Element): boolean {
  if (!matches(element, CONTROL)) return false;
  const twins = twinsOf(element, traitsOf(element), peersOf(element).slice(0, MOST_READ));
  if (twins.length < 2) return false;
  const surroundings = new Surroundings(twins);
  const saidOf = (twin: Element): number =>
    piecesOf(surroundings.rowOf(twin))
      .filter(({ source }) => source === "text" || source === "heading")
      .flatMap(({ text }) => [text, ...text.split(/[,;:] /)])
      .reduce((most, text) => (isTelling(text) && mentions(sentence, text) ? Math.max(most, text.length) : most), 0);
  const own = saidOf(element);
  return twins.some((twin) => saidOf(twin) > own);
}

/** Whether `name` is only a part of the name in the sentence: that of another control, or one in quotation marks. */
function isPartOfSaidName(sentence: string, name: string, element: Element): boolean {
  const quoted = Array.from(sentence.matchAll(/["“„«「]([^"“”»」]+)["“”»」]|(?<!\S)'([^']+)'/gu), ([, one, other]) => one ?? other ?? "");
  const rival = namedInstead(element, sentence);
  // A quoted text may be what is typed into a field.
  const longer = [...(kindOf(traitsOf(element).role) === "field" ? [] : quoted), ...(rival ? traitsOf(rival).names : [])];
  return !longer.some((one) => saysTheSame(withoutCounts(one), name)) && longer.some((one) => mentions(one, name));
}

/** Whether the sentence could be about `element`. What has no name, or is no control, cannot be checked. */
function fitsSentence(element: Element, sentence: string): boolean {
  const subject = subjectOf(element);
  const { role, names, marks } = traitsOf(subject);
  if (!names.some(isTelling) || !(matches(subject, CONTROL) || getComputedStyle(subject).cursor === "pointer")) return true;
  // A card is spoken of by its title.
  const titles = Array.from(select(subject, "h1,h2,h3,h4,h5,h6,strong,b,[class*=title],[class*=name]"), renderedText).slice(0, 1);
  if ([...names, ...titles].some((name) => says(sentence, name) && !isPartOfSaidName(sentence, name, subject))) return true;
  // "Enter the email" may be for "Your email address", or for the field that is sent as "email".
  const hints = [...names, marks["name"] ?? "", matches(subject, "input[type=password]") ? "password" : ""];
  const words = kindOf(role) === "button" ? [] : hints.flatMap(meaningOf);
  const isHinted = words.some((word) => word.length > 3 && says(sentence, word)) || speaksOfSurroundings(sentence, subject);
  return isHinted && !namedInstead(subject, sentence);
}

function alternativesOf(locator: Locator): Locator[] {
  return locator.kind === "either" ? locator.parts.flatMap(alternativesOf) : [locator];
}

/** Whether one of the locator's alternatives finds `element` by its name. */
function isFoundByName(element: Element, locator: Locator): boolean {
  return alternativesOf(locator).some((one) => namesIn(one).length > 0 && locate(one).includes(element));
}

/** Whether what a selector has found has the name that the locator's other alternatives give it. */
function keepsRecordedName(element: Element, locator: Locator): boolean {
  const recorded = alternativesOf(locator).flatMap(namesIn).map(withoutCounts);
  const { role, names } = traitsOf(subjectOf(element));
  if (recorded.length === 0 || (kindOf(role) !== "button" && !names.some(isTelling))) return true;
  // Typing into a field has no opposite, so its label may gain or lose words.
  const fits = (one: string, name: string): boolean =>
    saysTheSame(one, name) || (!isTickable(role) && kindOf(role) !== "button" && isLongerOrShorter(one, name));
  return recorded.some((one) => names.some((name) => fits(one, name)));
}

function selectorOf(locator: Locator): string {
  return locator.kind === "css" ? locator.text : locator.kind === "nth" || locator.kind === "inside" ? selectorOf(locator.parts[0]) : "";
}

/** Whether a field is sent under another name than a selector gives it. */
function hasOtherFieldName(element: Element, locator: Locator): boolean {
  const recorded = alternativesOf(locator).flatMap((one) => /\[name="([^"\\]+)"\]$/.exec(selectorOf(one))?.[1] ?? []);
  const name = attribute(element, "name");
  return name !== null && recorded.length > 0 && !recorded.includes(name);
}

/** Why `element` is not what the recording knew, in words that follow its description. */
export function misfitOf(element: Element, locator: Locator, { sentence, hasFallbacks }: Recorded): string | undefined {
  if ((!hasFallbacks && sentence === "") || isFoundByName(element, locator)) return undefined;
  return whileStill(() => {
    if (hasFallbacks && (!keepsRecordedName(element, locator) || hasOtherFieldName(element, locator))) return "which is not the name that was recorded";
    const fits = sentence === "" || (fitsSentence(element, sentence) && !speaksOfOtherRow(sentence, subjectOf(element)));
    return fits ? undefined : `but the step was recorded as ${quote(sentence)}`;
  });
}
