// One test: why it failed, then each attempt's timeline and evidence.
import { comparisonView } from "./comparison";
import { add, h, picture, tabs } from "./dom";
import { evidenceView } from "./evidence";
import { type Attempt, isBad, type Problem, type Test, titleOf } from "./model";
import { blamed, linesOf, type Sources } from "./source";
import { timelineView } from "./timeline";
import { capital, signOf, timeText, wordFor } from "./words";

function problemView(problem: Problem, sources: Sources): HTMLElement {
  const line = linesOf(sources, problem.file)?.[problem.line - 1];
  // The pictures stand beside it.
  const hints = problem.hints.filter((hint) => !/^(screenshot|actual|difference): /.test(hint));
  return h(
    "div.problem",
    {},
    h("p.message", {}, problem.message),
    problem.file && h("p.quiet", {}, `${problem.file}:${problem.line}:${problem.column}`),
    line !== undefined && h("pre.excerpt", {}, ...blamed(line, problem)),
    hints.length > 0 && add(h("ul.hints"), hints.map((hint) => h("li", {}, hint))),
  );
}

/** The last things that went wrong in the page, which are often the cause. */
function cluesView(attempt: Attempt): HTMLElement | false {
  const clue = (kind: string, text: string): HTMLElement => h("li", { title: text }, h("span.quiet", {}, kind), text);
  const isEarlier = ({ start_ms }: { start_ms: number }): boolean => start_ms <= (attempt.failed_ms ?? Infinity);
  const clues = [
    ...attempt.network.filter(isEarlier).filter(isBad).slice(-2).map((one) => clue("network", `${one.error || one.status} ${one.method} ${one.url}`)),
    ...attempt.console.filter(isEarlier).filter(({ level }) => level === "error").slice(-2).map(({ text }) => clue("console", text)),
  ];
  return clues.length > 0 && add(h("ul.clues", { "aria-label": "Errors in the page" }), clues);
}

function failureView(problems: Problem[], sources: Sources, attempt?: Attempt): HTMLElement | false {
  const words = h("div", {}, ...problems.map((problem) => problemView(problem, sources)), attempt && cluesView(attempt));
  return problems.length > 0 && h("section.card.failure", { "aria-label": "Failure" }, words, picture(attempt?.image, "The page at the failure"));
}

function attemptView(test: Test, attempt: Attempt, sources: Sources): HTMLElement {
  const evidence = evidenceView(attempt);
  return h(
    "div.stack",
    {},
    failureView(attempt.problems, sources, attempt),
    ...attempt.comparisons.map(comparisonView),
    timelineView(test, attempt, sources, (moment) => evidence?.open(moment)),
    evidence?.element,
    attempt.left_out.length > 0 && h("p.quiet", {}, `Left out: ${attempt.left_out.join("; ")}.`),
  );
}

function attemptsView(test: Test, sources: Sources): HTMLElement | false {
  const { attempts } = test;
  const [first] = attempts;
  if (!first) return failureView(test.problems, sources);
  if (attempts.length === 1) return attemptView(test, first, sources);
  const all = attempts.map((attempt, index) => ({
    label: [signOf(attempt.problems.length > 0 ? "failed" : "passed"), `Attempt ${index + 1}`],
    content: () => attemptView(test, attempt, sources),
  }));
  // What makes a flaky test worth a look is its failure.
  return tabs("Attempts", all, attempts.findLastIndex(({ problems }) => problems.length > 0)).element;
}

export function testView(test: Test, sources: Sources): HTMLElement {
  const facts = h(
    "p.facts",
    {},
    h("span.pill", { "data-status": test.status }, capital(wordFor(test.status))),
    h("span", {}, `${test.file}:${test.line}`),
    test.attempts.length > 0 && h("span", {}, timeText(test.duration_ms)),
    test.reason && h("span", {}, test.reason),
    ...test.tags.map((tag) => h("span.tag", {}, tag)),
  );
  return h("article.stack", {}, h("header", {}, h("h2", {}, titleOf(test)), facts), attemptsView(test, sources));
}
