// Patterns that pick a value out of a longer text by the constant text around it.
import { numberIn } from "./reading";
import type { Goal } from "./selectors";
import { escaped, isLittleWord, stemOf, wordsIn } from "./wording";

const FIGURE = String.raw`\d[\d.,]*`;
const GROUPED_FIGURE = String.raw`\d{1,3}(?: \d{3})*[\d.,]*`;
const PUNCTUATION = String.raw`[^\p{L}\p{N}]*`;

interface Side {
  source: string;
  word: string;
}

/** What could stand to one side of a value, from the least to the most. */
function sidesOf(text: string, isBefore: boolean, goal: Goal): Side[] {
  const find = (source: string): string =>
    new RegExp(isBefore ? `${source}$` : `^${source}`, "u").exec(text)?.[0] ?? "";
  const marks = find(PUNCTUATION);
  const withWords = [1, 2].map((count) => {
    const step = isBefore ? String.raw`(?<![\p{L}\p{N}])\p{L}+${PUNCTUATION}` : String.raw`${PUNCTUATION}\p{L}+`;
    return find(`(?:${step}){${String(count)}}`);
  });
  const edge = marks === text ? [isBefore ? `^${escaped(marks)}` : `${escaped(marks)}$`] : [];
  const bare = [marks, isBefore ? marks.slice(-2) : marks.slice(0, 2)].filter((one) => one.trim() !== "").map(escaped);
  const worded = withWords
    .filter((one) => one !== "" && !goal.hasData(one))
    .map((one) => ({ source: escaped(one), word: wordsIn(one).at(isBefore ? -1 : 0) ?? "" }));
  // A caption that the task names says more than a colon does.
  const named = worded.filter(({ word }) => isBefore && goal.field.has(stemOf(word)));
  return [...named, ...[...edge, ...bare].map((source) => ({ source, word: "" })), ...worded];
}

const isCaption = ({ word }: Side, goal: Goal): boolean =>
  isLittleWord(word) || goal.asked.has(stemOf(word)) || goal.field.has(stemOf(word));

function placesOf(text: string, value: string): number[] {
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escaped(value)}(?![\\p{L}\\p{N}])`, "giu");
  return [...text.slice(0, 2000).matchAll(whole)].slice(0, 4).map(({ index }) => index);
}

export function* patternsForText(text: string, value: string, goal: Goal): Generator<string> {
  for (const at of placesOf(text, value)) {
    const isCode = /^\S*\d\S*$/.test(value);
    // A word next to a value in prose is no caption of it.
    const isFirm = (side: Side): boolean =>
      side.word === "" || isCode || /[:#]/.test(side.source) || isCaption(side, goal);
    const afters = sidesOf(text.slice(at + value.length), false, goal);
    for (const before of sidesOf(text.slice(Math.max(at - 60, 0), at), true, goal).filter(isFirm)) {
      for (const after of afters) yield `${before.source}(.+?)${after.source}`;
      if (isCode) yield `${before.source}(\\S+)`;
    }
  }
}

export function* patternsForNumber(text: string, value: number, goal: Goal): Generator<string> {
  const figures = /-?(\p{Sc} ?)?(?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)( ?[\p{Sc}%])?/gu;
  for (const { 0: written, 1: sign = "", 2: unit = "", index } of text.slice(0, 2000).matchAll(figures)) {
    const isHyphen = written.startsWith("-") && /\w/.test(text[index - 1] ?? "");
    if (numberIn(isHyphen ? written.slice(1) : written) !== value) continue;
    if (sign || unit)
      yield* (unit ? [GROUPED_FIGURE, FIGURE] : [FIGURE]).map(
        (figure) => `(-?${escaped(sign)}${figure}${escaped(unit)})`,
      );
    const group = `(${isHyphen ? "" : "-?"}${escaped(sign)}${FIGURE}${escaped(unit)})`;
    const befores = sidesOf(text.slice(Math.max(index - 60, 0), index + Number(isHyphen)), true, goal).map((side) => ({
      ...side,
      source: side.source + group,
    }));
    // The unit of "1 result" and "2 results" is one.
    const afters = sidesOf(text.slice(index + written.length), false, goal).map((side) => ({
      ...side,
      source: group + side.source.replace(/(?<=\w{3})s$/, ""),
    }));
    const sides = [...befores, ...afters];
    const isNamed = (side: Side): boolean => isCaption(side, goal) && !isLittleWord(side.word);
    yield* [...sides.filter(isNamed), ...sides].map(({ source }) => source);
  }
}
