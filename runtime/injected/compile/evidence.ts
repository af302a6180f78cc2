// Finds something on the page that shows the answer to a yes-or-no question.
import { labelsOf, nameOf } from "../aria/names";
import { roleOf } from "../aria/roles";
import { checkedState } from "../aria/states";
import { attribute, closest, isVisible, matches } from "../dom";
import type { Locator } from "../locate/locator";
import { byCss, type Scope } from "../locate/search";
import { type Brief, goalOf } from "./induce";
import { applied, containing, pattern, type Reading } from "./reading";
import { ancestorsOf, waysTo } from "./selectors";
import { type Block, blocksIn } from "./texts";
import { escaped, hasWords, overlap, spaced, stemOf, stemsOf, withBoundary, wordsIn } from "./wording";

const FILLER =
  /\b(?:page|screen|site|we|i|am|user|now|currently|already|still|successfully|show(?:s|n|ing)?|display(?:s|ed)?|visible|present|appears?|says?|contains?|mentions?|lists?|listed|confirms?|message|text|heading|receipt|button|link|check ?box|box|option|checked|ticked|selected)\b/gi;
const NEGATION = /\b(?:no|not|never|none|without|cannot|failed|empty)\b|n['’]t\b/i;
const CONTROL = "a[href],button,[role=button],[role=link],[role=menuitem],input[type=submit]";

const visible = (target: Locator): Reading => ({ kind: "visible", target });
const named = (element: Element): Locator => ({ kind: "role", name: roleOf(element) ?? "", text: nameOf(element) });
const covers = (text: string, stems: Set<string>): boolean => stems.size > 0 && overlap(text, stems) === stems.size;

/** The page says that someone is signed in by offering the way out. */
function ofSigningIn(controls: Element[], { instruction, answer, variables }: Brief, stems: Set<string>): Reading[] {
  const [, side] = /\b(?:signed|logged)[ -](in|on|out|off)\b/i.exec(instruction) ?? [];
  if (side === undefined || variables.length > 0 || stems.size > 2) return [];
  const offering = (way: RegExp): Element[] => controls.filter((control) => way.test(nameOf(control)));
  const isIn = /n$/i.test(side) === answer;
  return offering(isIn ? /^(?:sign|log) ?(?:out|off)$/i : /^(?:sign|log) ?(?:in|on)$/i).map((control) =>
    visible(named(control)),
  );
}

function ofStates(root: Scope, controls: Element[], { instruction, answer }: Brief, stems: Set<string>): Reading[] {
  const state = (reading: Reading): Reading[] => [reading, applied("negation", reading)];
  const about = new Set(
    [...stems].filter((stem) => !/^(?:un(?:check|tick)ed|enabled|disabled|off|turned)$/.test(stem)),
  );
  const boxes = byCss([root], "input,[aria-checked]").filter(
    (one) => checkedState(one) !== null && covers(labelsOf(one).join(" "), about),
  );
  const buttons = controls.filter((control) => covers(nameOf(control), about));
  return [
    ...boxes.flatMap((box) => state({ kind: "checked", target: named(box) })),
    ...(/\b(?:en|dis)abled\b/i.test(instruction)
      ? buttons.flatMap((button) => state({ kind: "enabled", target: named(button) }))
      : []),
    ...(answer && /\b(?:button|link)\b/i.test(instruction) && about.size === stems.size
      ? buttons.map((button) => visible(named(button)))
      : []),
  ];
}

/** A text that has the question's words, where the marks around it supply any that it lacks. */
function ofStatement(root: Scope, { element, text }: Block, brief: Brief, stems: Set<string>): Reading[] {
  const marks = [element, ...ancestorsOf(element, root)].flatMap((one) =>
    ["id", "class", "aria-label"].map((name) => attribute(one, name) ?? ""),
  );
  const values = brief.variables;
  const clause = text
    .split(/[.;!?] /)
    .find(
      (one) =>
        (stems.size === 0 || covers([one, ...marks].join(" "), stems)) && values.every((value) => one.includes(value)),
    );
  if (
    clause === undefined ||
    NEGATION.test(clause) === brief.answer ||
    closest(element, (one) => matches(one, `nav,label,${CONTROL}`))
  )
    return [];

  const words = [...clause.matchAll(/[\p{L}\p{N}]+/gu)].filter(
    ({ 0: word }) => stems.has(stemOf(word)) || NEGATION.test(word),
  );
  const last = words.at(-1);
  const phrase = last ? clause.slice(words[0]?.index, last.index + last[0].length) : "";
  const isPadded = wordsIn(phrase).length > words.length + 2 || values.some((value) => hasWords(phrase, value));
  // "gift wrap" is no evidence in "gift wrap yes".
  const goesOn =
    last !== undefined &&
    brief.answer === true &&
    /^:? (?:yes|no|on|off|true|false)\b|^:/i.test(clause.slice(last.index + last[0].length));
  if (isPadded || goesOn || (phrase === "" && values.length === 0)) return [];

  const source = `${text.startsWith(phrase) ? "^" : ""}${escaped(phrase)}${/\w$/.test(phrase) ? "\\b" : ""}`;
  const isHeading = roleOf(element) === "heading";
  if (values.length === 0 && covers(phrase, stems) && (isHeading || stems.size > 1))
    return [
      visible(
        isHeading ? { kind: "role", name: "heading", text: pattern(source) } : { kind: "text", text: pattern(source) },
      ),
    ];
  const wanted = [...(phrase ? [pattern(source)] : []), ...values.map((value) => withBoundary(value, text))];
  const missing = new Set([...stems].filter((stem) => !stemsOf(phrase).has(stem)));
  const places = [...waysTo(element, root, goalOf(brief), true)].filter(
    (way) =>
      way?.kind === "css" &&
      /[#.[]/.test(way.text) &&
      !way.text.includes(":nth") &&
      (missing.size === 0 || covers(way.text, missing)),
  ) as Locator[];
  return places.slice(0, 1).map((place) => visible(wanted.reduce(containing, place)));
}

/** Whole texts of the page that the model quoted as its reason. */
function ofQuotes(blocks: Block[], reason: string): Reading[] {
  const quotes = [...reason.matchAll(/["“]([^"”\d]{4,60})["”]|(?<!\w)'([^'\d]{4,60})'/g)].map((match) =>
    spaced(match[1] ?? match[2] ?? ""),
  );
  const speaks = ({ element, text }: Block): boolean =>
    wordsIn(text).length > 1 &&
    roleOf(element) !== "heading" &&
    !closest(element, (one) => matches(one, "li,tr,label"));
  return blocks
    .filter((block) => quotes.includes(spaced(block.text)) && speaks(block))
    .map(({ text }) => visible({ kind: "text", text }));
}

/** Conditions that may hold just while the answer is the one given, the best first. */
export function evidence(root: Scope, brief: Brief & { reason: string }): Reading[] {
  if (brief.compares) return [];
  const question = brief.variables.reduce((text, value) => text.replace(value, " "), brief.instruction);
  const stems = stemsOf(question.replace(FILLER, " "));
  const controls = byCss([root], CONTROL).filter(isVisible);
  const blocks = blocksIn(root);
  const quoted = brief.variables.length === 0 ? ofQuotes(blocks, brief.reason) : [];
  if (NEGATION.test(question)) return quoted;
  return [
    ...ofSigningIn(controls, brief, stems),
    ...(brief.variables.length === 0 ? ofStates(root, controls, brief, stems) : []),
    ...blocks.flatMap((block) => ofStatement(root, block, brief, stems)).slice(0, 3),
    ...quoted,
  ];
}
