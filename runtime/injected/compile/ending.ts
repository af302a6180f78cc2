// Signs that a task has ended where it should: they hold now, did not at its start, and do not depend on data.
import { roleOf } from "../aria/roles";
import { closest, matches } from "../dom";
import type { Locator } from "../locate/locator";
import type { Scope } from "../locate/search";
import { applied, pattern, type Reading } from "./reading";
import { isInRecord } from "./selectors";
import { type Block, blocksIn } from "./texts";
import { escaped, finderOf, isLittleWord, spaced, wordsIn } from "./wording";

interface Start {
  url: string;
  texts: string[];
  /** The texts of the rows and cards seen on the way. */
  data: string[];
  /** Variables' values, and what was typed. */
  varying: string[];
  /** The last link was named by a variable or by data, and so is the page that it led to. */
  followsData: boolean;
}

const MESSAGE =
  "[role=status],[role=alert],[aria-live],output,[class*=toast],[class*=flash],[class*=notice],[class*=success],[class*=alert]";
const CONTROL = "a,button,label,summary,[role=button],[role=link],[role=tab],[role=menuitem]";
const OUTCOME =
  /^(?:placed|saved|added|sent|created|updated|deleted|removed|submitted|confirmed|completed?|cancell?ed|changed|paid|booked|signed|logged|subscribed|uploaded|published|applied|received|shipped|archived|success(?:ful(?:ly)?)?)$/i;
const GREETING = /^(?:welcome|hello|hi|thanks?)$/i;
const UNDER_WAY = /^(?:\p{L}+ing|please wait)\W*$|(?:…|\.\.\.)$/iu;
const PAGE_NAME = /^(?:new|edit|create|add|view|list|index|search|settings|done|success|confirm\w*)\b/;
const MOST_MESSAGES = 2;

function signInAddress(start: Start, varies: (text: string) => boolean): Reading[] {
  const route = /^#!?\//.test(location.hash) ? location.hash.split("?", 1).join("") : location.pathname;
  const segments = route.split("/").slice(1).filter(Boolean);
  const isData = (segment: string, at: number): boolean =>
    /[\d%@]/.test(segment) ||
    varies(segment) ||
    (at === segments.length - 1 && start.followsData) ||
    (/[^s]s$/.test(segments[at - 1] ?? "") && !PAGE_NAME.test(segment));
  // The start of a path is where the site happens to be mounted.
  const from = segments.findLastIndex((segment, at) => !isData(segment, at));
  if (window !== top || from < 0) return [];
  const steps = segments.slice(from).map((segment, at) => (at === 0 ? escaped(segment) : "[^/]+"));
  const source = `/${steps.join("/")}${route.endsWith("/") ? "/" : ""}([?#;]|$)`;
  return new RegExp(source).test(start.url) ? [] : [applied("matches", { kind: "url" }, source)];
}

/** A pattern for the part of a message that would be the same with other data. */
function constantPart(text: string, varies: (text: string) => boolean): string | undefined {
  const [counted] = /(?<=^(?:\p{L}+ )?\d[\d,.]* )\p{L}{3,}/u.exec(text) ?? [];
  if (counted !== undefined && !varies(counted) && !varies(counted.replace(/s$/, "")))
    return `\\d ${counted.replace(/(?<=.{3})(?:ies|es|s|y)$/, "")}`;

  const opening = /^\p{L}+(?:[ '’-]\p{L}+){0,3}/u.exec(text)?.[0].split(" ") ?? [];
  const lead: string[] = [];
  for (const word of opening) {
    const [first] = lead;
    const isName = first !== undefined && /^\p{Lu}/u.test(word) && !OUTCOME.test(word);
    if (
      isName ||
      varies([...lead, word].join(" ")) ||
      (first !== undefined && GREETING.test(first) && !/^(?:you|back)$/.test(word))
    )
      break;
    if (first !== undefined && /^(?:for|to|at|as|by|in|on|of|with|from)$/.test(word)) break;
    lead.push(word);
    if (OUTCOME.test(word)) break;
  }
  const outcome = wordsIn(text)
    .slice(0, 12)
    .find((word) => OUTCOME.test(word) && !varies(word));
  if (outcome !== undefined && !lead.includes(outcome)) return `\\b${outcome}\\b`;
  const isWhole =
    lead.length > 1 || GREETING.test(lead[0] ?? "") || outcome !== undefined || wordsIn(text).length === 1;
  return isWhole && lead.some((word) => !isLittleWord(word)) ? `^${escaped(lead.join(" "))}` : undefined;
}

export function endSigns(root: Scope, start: Start): Reading[] {
  const before = new Set(start.texts);
  const names = start.data
    .flatMap((text) => [text, ...text.split(/[,:;] /, 1)])
    .filter((text) => /\p{L}{3}/u.test(text));
  const varies = finderOf([...start.varying.filter((text) => spaced(text).length > 4), ...names]);
  const fresh = blocksIn(root).filter(
    ({ element, text }) =>
      !before.has(text) &&
      !UNDER_WAY.test(text) &&
      !closest(element, (one) => matches(one, CONTROL)) &&
      !isInRecord(element),
  );
  const isHeading = ({ element }: Block): boolean => roleOf(element) === "heading";
  const isAnnounced = ({ element }: Block): boolean => closest(element, (one) => matches(one, MESSAGE)) !== null;
  const tellsOutcome = ({ text }: Block): boolean =>
    wordsIn(text)
      .slice(0, 6)
      .some((word) => OUTCOME.test(word) || GREETING.test(word));

  const heading =
    fresh.find((block) => isHeading(block) && matches(block.element, "h1,:is(dialog,[role=dialog]) *")) ??
    fresh.find(isHeading);
  const isSteady =
    heading &&
    !start.followsData &&
    /^\D{1,60}$/.test(heading.text) &&
    !varies(heading.text) &&
    !GREETING.test(wordsIn(heading.text)[0] ?? "");
  const targets: Locator[] = isSteady ? [{ kind: "role", name: "heading", text: heading.text }] : [];

  // On a page that is much as it was, whatever is new is its answer to the last step.
  const isReply = (block: Block): boolean =>
    fresh.length <= 3 && !isHeading(block) && /^\p{L}+ \p{Ll}|^\d/u.test(block.text);
  const messages = [
    ...fresh.filter(isAnnounced),
    ...fresh.filter(tellsOutcome),
    ...(start.followsData ? [] : fresh.filter(isReply)),
  ];
  const sources = messages
    .filter((block) => !isSteady || block !== heading)
    .flatMap(({ text }) => constantPart(text, varies) ?? []);
  const isNew = (source: string): boolean => !start.texts.some((text) => new RegExp(source).test(text));
  for (const source of [...new Set(sources)].filter(isNew).slice(0, MOST_MESSAGES))
    targets.push({ kind: "text", text: pattern(source) });
  return [...signInAddress(start, varies), ...targets.map((target): Reading => ({ kind: "visible", target }))];
}
