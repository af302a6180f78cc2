// The tests, with the search box and filters that narrow them.
import { add, button, type Chooser, chooser, h, reveal } from "./dom";
import { isHealed, type Report, STATUSES, type Test, titleOf, usedModel } from "./model";
import { capital, signOf, timeText, wordFor } from "./words";

/** What is shown. It is kept in the address, so that a link leads to a test. */
export interface View {
  filter: string;
  search: string;
  test: string;
}

const FILTERS = new Map<string, (test: Test) => boolean>([
  ["all", () => true],
  ...STATUSES.map((status) => [status, (test: Test) => test.status === status] as const),
  ["healed", isHealed],
  ["model", usedModel],
]);

const keyOf = (test: Test): string => `${test.file} ${titleOf(test)}`;

function wordsOf(test: Test): string {
  const problems = [...test.problems, ...test.attempts.flatMap((attempt) => attempt.problems)];
  return [keyOf(test), ...test.tags.map((tag) => `@${tag}`), ...problems.map(({ message }) => message)].join(" ").toLowerCase();
}

function itemOf(test: Test): HTMLElement {
  const cause = (test.problems[0] ?? test.attempts[0]?.problems[0])?.message;
  return h(
    "li",
    { role: "option" },
    signOf(test.status),
    h("span.name", {}, titleOf(test), cause && h("span.why", {}, cause)),
    isHealed(test) && h("span.tag.healed", {}, "healed"),
    usedModel(test) && h("span.tag.model", {}, "model"),
    test.attempts.length > 0 && h("span.time", {}, timeText(test.duration_ms)),
  );
}

/** By file, with the most pressing files and tests first. */
function grouped(tests: Test[]): Map<string, Test[]> {
  const urgency = (test: Test): number => Math.min(STATUSES.indexOf(test.status), STATUSES.indexOf("passed"));
  const files = new Map<string, Test[]>();
  for (const test of tests.toSorted((one, other) => urgency(one) - urgency(other))) {
    const group = files.get(test.file) ?? [];
    files.set(test.file, group);
    group.push(test);
  }
  return files;
}

export function listView(report: Report, view: View, show: (test: Test | undefined) => void) {
  // Top-level code that passed is listed only if it did something.
  const setUps = new Set(report.set_ups.filter(({ attempts }) => attempts.some(({ timeline }) => timeline.length > 0)));
  const everything = [...report.tests, ...setUps];
  const words = new Map(everything.map((test) => [test, wordsOf(test)]));
  const passes = (filter: string, test: Test): boolean =>
    (FILTERS.get(filter)?.(test) ?? true) && !(filter === "passed" && setUps.has(test));

  const search = h("input", { type: "search", placeholder: "Search names, tags and errors", "aria-label": "Search tests" }) as HTMLInputElement;
  const tally = h("p.unseen", { role: "status" });
  const box = h("div.scroller.tests", { role: "listbox", "aria-label": "Tests" });
  let choice: Chooser | undefined;

  const chips = [...FILTERS.keys()].flatMap((filter) => {
    const count = filter === "all" ? report.tests.length : everything.filter((test) => passes(filter, test)).length;
    const press = (): void => {
      view.filter = view.filter === filter ? "all" : filter;
      refresh();
    };
    const label = capital(filter === "not_run" ? wordFor(filter) : filter);
    return count > 0 || filter === "all" ? button("button.chip", { "data-status": filter }, press, label, " ", h("b", {}, String(count))) : [];
  });

  function refresh(): void {
    if (search.value !== view.search) search.value = view.search;
    for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.dataset.status === view.filter));
    const wanted = view.search.toLowerCase().split(/\s+/);
    const files = grouped(everything.filter((test) => passes(view.filter, test) && wanted.every((word) => words.get(test)?.includes(word))));
    const tests = [...files.values()].flat();
    const items: HTMLElement[] = [];
    box.replaceChildren();
    for (const [file, group] of files) {
      const list = h("ul", { role: "group", "aria-label": file }, h("li.file", { role: "presentation" }, file));
      for (const test of group) items.push(list.appendChild(itemOf(test)));
      box.append(list);
    }
    tally.textContent = `${tests.length} shown`;
    choice = chooser(items, "y", (index, item) => {
      const test = tests[index];
      view.test = test ? keyOf(test) : "";
      show(test);
      reveal(item, box);
    });
    choice.choose(tests.findIndex((test) => keyOf(test) === view.test));
    if (tests.length === 0) show(undefined);
  }

  search.addEventListener("input", () => {
    view.search = search.value;
    refresh();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    choice?.move(0);
  });
  const filters = add(h("div.chips", { role: "group", "aria-label": "Filters" }), chips);
  const keys = h("p.keys", {}, h("kbd", {}, "j"), h("kbd", {}, "k"), "tests", h("kbd", {}, "s"), "steps", h("kbd", {}, "/"), "search", h("kbd", {}, "t"), "theme");
  const element = h("nav", { "aria-label": "Tests" }, h("div.controls", {}, search, filters, tally), box, keys);
  return { element, search, refresh, move: (by: number) => choice?.move(by) };
}
