// An attempt's steps in order, beside the source that they came from.
import { add, chooser, h, reveal } from "./dom";
import type { Attempt, Moment, Test } from "./model";
import { coloured, type Sources, sourceView } from "./source";
import { TravelView } from "./travel";
import { spanOf, timeText, tokensText } from "./words";

const SIGNS: Record<string, string> = { step: "✓", group: "▾", model: "◆", heal: "↝", screenshot: "▣", output: "›" };

function rowOf(moment: Moment, whole: number): HTMLElement {
  const { kind, text, error, exchange, duration_ms } = moment;
  const isCode = kind === "step" || kind === "group";
  const words = exchange ? [`${text}: ${tokensText(exchange.usage)}`] : isCode ? coloured(text) : [text];
  const saysMore = kind === "step" && error !== undefined && error !== text.replace(/^expect/, "expected");
  const what = add(h("span.what"), [...words, saysMore && h("span.why", {}, error)]);
  const sign = h("span.glyph", { role: "img", "aria-label": error ? "failed" : kind }, error ? "✕" : (SIGNS[kind] ?? "·"));
  sign.style.marginLeft = `${Math.min(moment.depth, 8)}rem`;
  const isTimed = isCode || exchange !== undefined;
  return h(
    error ? "li.failing" : "li",
    { role: "option", "data-kind": kind },
    sign,
    what,
    isTimed && spanOf(moment.start_ms, duration_ms, whole),
    isTimed && h("span.time", {}, timeText(duration_ms)),
  );
}

/** `open` is called for a line that the user clicks, or presses Enter on. */
export function timelineView(test: Test, attempt: Attempt, sources: Sources, open: (moment: Moment) => void): HTMLElement {
  const { timeline, problems } = attempt;
  const source = sourceView(sources, problems);
  const travel = attempt.travel && new TravelView(attempt, attempt.travel);
  const rows = timeline.map((moment) => {
    const row = rowOf(moment, attempt.duration_ms);
    row.addEventListener("click", () => open(moment));
    row.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") open(moment);
    });
    return row;
  });
  const box = h("div.scroller", {}, rows.length > 0 ? add(h("ol", { role: "listbox", "aria-label": "Steps" }), rows) : h("p.empty", {}, "No steps."));

  const choice = chooser(rows, "y", (index, row) => {
    // A line with no place of its own belongs to the one before it.
    source.show(timeline.slice(0, index + 1).findLast(({ file }) => file) ?? test);
    travel?.choose(index);
    queueMicrotask(() => reveal(row, box));
  });
  const [problem] = problems;
  const failing = timeline.findLastIndex(({ error, line }) => error !== undefined && line === problem?.line);
  choice.choose(failing >= 0 ? failing : problem ? rows.length : 0);
  if (problem?.file) source.show(problem);
  else if (rows.length === 0) source.show(test);
  if (problem && !timeline[failing]?.stop) travel?.showEnd();
  const steps = h("section.card.timeline", {}, h("h3", {}, "Steps"), box);
  return travel?.arrange(steps, source.element, (index) => choice.choose(index)) ?? h("div.beside", {}, steps, source.element);
}
