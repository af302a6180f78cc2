// Finds one reading that gives a text, number or boolean of each of several rows.
import { labelsOf } from "../aria/names";
import { checkedState } from "../aria/states";
import {
  attribute,
  closest,
  isVisible,
  matches,
  parentOf,
  renderedText,
  select,
  shadowOf,
  tagOf,
  textContentOf,
} from "../dom";
import { byCss, type Scope } from "../locate/search";
import { patternsForNumber, patternsForText } from "./patterns";
import { applied, css, numberIn, type Reading, tryOut } from "./reading";
import { elementsIn, type Goal, isRepeated, rowSelectors, selectorsOf, waysTo } from "./selectors";
import { escaped, overlap, stemsOf, wordsIn } from "./wording";
import { isPassword } from "../secrets/fields";

/** What the model says that `root` holds. */
export interface Example {
  root: Scope;
  value: unknown;
}

interface Holder {
  element: Element;
  source: Pick<Reading, "kind" | "argument">;
  text: string;
}

const ATTRIBUTES = ["href", "src", "alt", "title", "aria-label", "datetime"];
const FIELD = "input:not([type=hidden],[type=checkbox],[type=radio]),textarea,select";
const STATE = /sold|out|unavailable|disabled|done|complete|active|selected|checked|read/i;
const MOST_HOLDERS = 12;

const everythingIn = (root: Scope): Element[] => [
  ...(root instanceof Element ? [root] : []),
  ...byCss([root], root instanceof Element ? "*" : "body *"),
];
const squashed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The innermost elements that show `value`, and those that have it as a value or an attribute. */
export function holdersOf(root: Scope, value: string | number): Holder[] {
  const needle = squashed(String(value));
  const has = (text: string): boolean =>
    typeof value === "string"
      ? squashed(text).includes(needle) && (needle !== "" || text.includes(value))
      : (text.match(/\d+(?:[.,'’ ]\d+)*/g) ?? []).some((run) =>
          [run, `${run}€`, ...run.split(" ")].some((one) => numberIn(one) === Math.abs(value)),
        );
  const mayShow = (element: Element): boolean =>
    squashed(textContentOf(element) ?? "").includes(needle) ||
    shadowOf(element) !== null ||
    select(element, "slot").length > 0;
  const elements = everythingIn(root);
  const showing = elements.filter((one) => mayShow(one) && isVisible(one) && has(renderedText(one)));
  const outer = new Set(showing.map(parentOf));
  const holders: Holder[] = showing
    .filter((one) => !outer.has(one))
    .map((element) => ({ element, source: { kind: "text" }, text: renderedText(element) }));
  for (const element of elements) {
    const typed = matches(element, FIELD) && !isPassword(element) ? (element as HTMLInputElement).value : null;
    if (typed !== null && has(typed)) holders.push({ element, source: { kind: "value" }, text: typed });
    for (const argument of ATTRIBUTES) {
      const text = attribute(element, argument);
      if (text !== null && has(text) && isVisible(element))
        holders.push({ element, source: { kind: "attribute", argument }, text });
    }
  }
  return holders;
}

/** The words that say what an element is: its marks, its label, its column's heading and its neighbour. */
function captionOf(element: Element): string {
  const marks = [element, parentOf(element) ?? element].flatMap((one) =>
    ["id", "class", "name", "data-testid"].map((name) => attribute(one, name) ?? ""),
  );
  const cell = closest(element, (one) => one instanceof HTMLTableCellElement) as HTMLTableCellElement | null;
  const heading = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  const near = [element, element.previousElementSibling, element.nextElementSibling, heading].map((one) =>
    one ? renderedText(one) : "",
  );
  return [...marks, ...labelsOf(element), ...near.filter((text, at) => at === 0 || text.length < 40)].join(" ");
}

function fitOf(element: Element, goal: Goal): number {
  const caption = captionOf(element);
  return 3 * overlap(caption, goal.field) + overlap(caption, goal.asked);
}

type Shaping = (read: Reading) => Reading;

function* shapingsFor({ text }: Holder, value: string | number, goal: Goal): Generator<Shaping> {
  if (typeof value === "number") {
    const isAlone = numberIn(text) === value;
    const isWordy = wordsIn(text).length > 4 || goal.hasData(text.replace(/[\d.,]+/g, ""));
    if (isAlone && !isWordy) yield (read) => applied("number", read);
    for (const source of patternsForNumber(text, value, goal))
      yield (read) => applied("number", applied("capture", read, source));
    if (isAlone) yield (read) => applied("number", read);
    return;
  }
  const inCase = (shape: Shaping): Shaping[] => [shape, (read) => applied("lower", shape(read))];
  if (squashed(text) === squashed(value)) {
    yield* inCase((read) => read);
    for (const joint of "_-") yield (read) => applied("joined", applied("lower", read), joint);
  }
  for (const source of patternsForText(text, value, goal)) yield* inCase((read) => applied("capture", read, source));
}

function* readingsOfValue(root: Scope, value: string | number, goal: Goal, isInRows: boolean): Generator<Reading> {
  const isWhole = ({ text }: Holder): boolean =>
    typeof value === "number" ? /^\P{L}*$/u.test(text) : squashed(text) === squashed(value);
  const rank = (holder: Holder): number =>
    fitOf(holder.element, goal) + (isWhole(holder) ? 2 : 0) + (holder.source.kind === "attribute" ? -3 : 0);
  // Any page has a 3 somewhere.
  const isByChance = (holder: Holder): boolean =>
    !isInRows &&
    /^\d{1,2}$|^.$/.test(String(value)) &&
    fitOf(holder.element, goal) === 0 &&
    !/\p{Sc}/u.test(holder.text);
  const ranked = holdersOf(root, value)
    .slice(0, 200)
    .filter((holder) => !isByChance(holder))
    .map((holder) => ({ holder, score: rank(holder) }))
    .sort((a, b) => b.score - a.score);
  for (const { holder } of ranked.slice(0, MOST_HOLDERS)) {
    const shapings = [...shapingsFor(holder, value, goal)].filter(
      (shape) => tryOut(shape(holder.source), holder.element) === value,
    );
    if (shapings.length === 0) continue;
    for (const target of waysTo(holder.element, root, goal, isInRows)) {
      const read = { ...holder.source, target };
      if (tryOut(read, root) === holder.text) yield* shapings.map((shape) => shape(read));
    }
  }
}

/** "How many rows" has no number on the page, but every word of the question has to be about the rows. */
function* readingsOfCount(root: Scope, goal: Goal): Generator<Reading> {
  const about = stemsOf(
    goal.instruction.replace(
      /how many|number of|\b(?:count|total|page|shown?|listed|list|table|visible|displayed)s?\b/gi,
      "",
    ),
  );
  if (
    goal.compares ||
    about.size > 1 ||
    !/how many|number of|\bcount\b/i.test([goal.instruction, ...goal.field].join(" "))
  )
    return;
  const firsts = everythingIn(root).filter((one) => {
    const before = one.previousElementSibling;
    return (!before || !isRepeated(before)) && isRepeated(one);
  });
  const selectors = firsts.flatMap((row) => rowSelectors(row, root, goal).slice(0, 3));
  yield* selectors
    .sort((a, b) => overlap(b, about) - overlap(a, about))
    .map((selector): Reading => ({ kind: "count", target: css(selector) }));
}

/** Conditions that hold, or do not, in `root`. `isProven` says that the rows would expose a coincidence. */
function* conditionsIn(root: Scope, goal: Goal, isInRows: boolean, isProven: boolean): Generator<Reading> {
  const elements = everythingIn(root).filter((one) => isVisible(one) || checkedState(one) !== null);
  const isAbout = (text: string): boolean => overlap(text, goal.field) > 0;
  const through = (element: Element, build: (target: Reading["target"]) => Reading): Reading[] =>
    [...waysTo(element, root, goal, isInRows)].map(build);

  for (const element of elements.filter((one) => checkedState(one) !== null)) {
    if (isAbout(captionOf(element)) || (isInRows && STATE.test([...goal.field].join())) || isProven)
      yield* through(element, (target) => ({ kind: "checked", target }));
  }
  const leaves = elements.filter((one) => elementsIn(one).length === 0 && tagOf(one) !== "option").slice(0, 2000);
  for (const element of leaves) {
    const text = renderedText(element);
    for (const { 1: lead = "", 2: word = "" } of text.matchAll(
      /((?:\p{L}+:? ){0,2})\b(yes|no|true|false|on|off)(?=$|[.,;)])/giu,
    )) {
      if (!(lead ? isAbout(lead) : isProven || isAbout(captionOf(element)))) continue;
      const yes = { no: "yes", No: "Yes", NO: "YES", false: "true", False: "True", off: "on", Off: "On" }[word] ?? word;
      const shown = (target: Reading["target"]): Reading => ({ kind: "text", target });
      yield* through(element, (target) =>
        applied("equals", lead ? applied("capture", shown(target), `${escaped(lead)}(\\w+)`) : shown(target), yes),
      );
    }
  }
  // That something is missing proves nothing, unless other rows have it.
  if (!isInRows) return;
  const tells = (text: string): boolean => isAbout(text) || (isProven && STATE.test(text));
  for (const text of leaves.map(renderedText)) {
    if (/^\D{2,30}$/.test(text) && !goal.hasData(text) && tells(text))
      yield { kind: "visible", target: { kind: "text", text } };
  }
  for (const element of elements) {
    if (element !== root)
      yield* selectorsOf(element, goal)
        .slice(0, -1)
        .filter(tells)
        .map((one): Reading => ({ kind: "visible", target: css(one) }));
    else
      yield* [...element.classList]
        .filter(tells)
        .map((name) => applied("matches", { kind: "attribute", argument: "class" }, `(^| )${escaped(name)}( |$)`));
    if (isProven && matches(element, "button:disabled"))
      yield* through(element, (target) => ({ kind: "enabled", target }));
  }
}

function* readingsOfFlag(examples: Example[], goal: Goal): Generator<Reading> {
  const [yes, no] = [true, false].map((flag) => examples.find(({ value }) => value === flag));
  for (const example of [yes, no]) {
    if (!example) continue;
    const conditions = [
      ...conditionsIn(example.root, goal, examples.length > 1, yes !== undefined && no !== undefined),
    ];
    yield* conditions;
    if (yes && no) yield* conditions.map((condition) => applied("negation", condition));
  }
}

export function induceValue(examples: Example[], goal: Goal): Reading | undefined {
  const first = examples.find(({ value }) => value !== null && value !== "");
  if (!first) return undefined;
  const { root, value } = first;
  const sources =
    typeof value === "boolean"
      ? [readingsOfFlag(examples, goal)]
      : [
          readingsOfValue(root, value as string | number, goal, examples.length > 1),
          typeof value === "number" ? readingsOfCount(root, goal) : [],
        ];
  for (const source of sources) {
    for (const reading of source) {
      if (examples.every((example) => tryOut(reading, example.root) === example.value)) return reading;
    }
  }
  return undefined;
}
