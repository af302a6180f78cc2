// Works out how to read a model's answer from the page, by finding its values there and generalising.
import { withCache } from "../aria/names";
import { visibleMatches } from "../locate/locate";
import type { Scope } from "../locate/search";
import { css, type Reading } from "./reading";
import { ancestorsOf, type Goal, isItem, rowSelectors } from "./selectors";
import { type Example, holdersOf, induceValue } from "./values";
import { finderOf, stemsOf } from "./wording";

/** The parts of a JSON Schema that say what a field is about. */
interface Type {
  description?: string;
  items?: Type;
  properties?: Record<string, Type>;
}

export interface Brief {
  instruction: string;
  compares: boolean;
  variables: string[];
  answer: unknown;
  type: Type | null;
}

const TIME_LIMIT_MS = 3000;
let giveUpAt = 0;

function leavesOf(value: unknown): (string | number)[] {
  if (typeof value === "object") return value ? Object.values(value).flatMap(leavesOf) : [];
  return typeof value === "number" || (typeof value === "string" && value !== "") ? [value] : [];
}

export function goalOf({ instruction, compares, variables, answer }: Brief): Goal {
  const asked = stemsOf(instruction);
  return {
    instruction,
    compares,
    variables,
    asked,
    field: asked,
    hasData: finderOf([...leavesOf(answer).map(String), ...variables]),
  };
}

function induceObject(examples: Example[], names: string[], type: Type | undefined, goal: Goal): Reading | undefined {
  const parts: Reading[] = [];
  for (const name of names) {
    const fieldType = type?.properties?.[name];
    const values = examples.map(({ root, value }) => ({
      root,
      value: (value as Record<string, unknown> | null)?.[name] ?? null,
    }));
    const part = induceAny(values, fieldType, { ...goal, field: stemsOf(`${name} ${fieldType?.description ?? ""}`) });
    if (!part) return undefined;
    parts.push({ ...part, field: name });
  }
  return { kind: "object", parts };
}

/** The elements that could be the row of the first item: those around its most telling value. */
function firstRows(root: Scope, item: unknown, count: number): Element[] {
  const size = (leaf: string | number): number => (typeof leaf === "string" ? Math.min(leaf.length, 30) : 0);
  const leaves = leavesOf(item).sort((a, b) => size(b) - size(a));
  const holders = leaves.slice(0, 2).flatMap((leaf) => holdersOf(root, leaf).slice(0, 6));
  const around = [
    ...new Set(holders.flatMap(({ element }) => [element, ...ancestorsOf(element, root).slice(0, 8)])),
  ].filter((one) => one !== root);
  return [...new Set([...around.filter(isItem), ...(count > 1 ? around : [])])];
}

function induceList(examples: Example[], type: Type | undefined, goal: Goal): Reading | undefined {
  const lists = examples.map(({ root, value }) => ({ root, items: Array.isArray(value) ? (value as unknown[]) : [] }));
  const first = lists.find(({ items }) => items.length > 0);
  if (!first || goal.compares) return undefined;
  for (const row of firstRows(first.root, first.items[0], first.items.length)) {
    const findsAll = (selector: string): boolean =>
      visibleMatches(css(selector), first.root)[0] === row &&
      lists.every(({ root, items }) => visibleMatches(css(selector), root).length === items.length);
    const selector = performance.now() < giveUpAt ? rowSelectors(row, first.root, goal).find(findsAll) : undefined;
    if (selector === undefined) continue;
    const rows = lists.flatMap(({ root, items }) =>
      visibleMatches(css(selector), root).map((match, at) => ({ root: match, value: items[at] })),
    );
    const part = induceAny(rows, type?.items, goal);
    if (part) return { kind: "each", target: css(selector), parts: [part] };
  }
  return undefined;
}

function induceAny(examples: Example[], type: Type | undefined, goal: Goal): Reading | undefined {
  const sample = examples.find(({ value }) => value !== null)?.value;
  if (performance.now() > giveUpAt) return undefined;
  if (Array.isArray(sample)) return induceList(examples, type, goal);
  return typeof sample === "object" && sample
    ? induceObject(examples, Object.keys(sample), type, goal)
    : induceValue(examples, goal);
}

/** Readings that seem to give the answer, the best first. */
export function induce(root: Scope, brief: Brief): Reading[] {
  giveUpAt = performance.now() + TIME_LIMIT_MS;
  const found = withCache(() => induceAny([{ root, value: brief.answer }], brief.type ?? undefined, goalOf(brief)));
  const readings: Reading[] = found ? [found] : [];
  if (root === document && window === top) {
    if (brief.answer === location.href) readings.unshift({ kind: "url" });
    if (brief.answer === document.title)
      readings.splice(/\btitle\b/i.test(brief.instruction) ? 0 : 1, 0, { kind: "title" });
  }
  return readings;
}
