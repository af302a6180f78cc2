// A script's text, coloured, with one line in focus.
import { add, type Child, h, reveal } from "./dom";
import type { Place, Problem } from "./model";

export type Sources = Map<string, string>;

// A comment, a text, a number, or the word that starts a statement.
const TOKEN = /(#.*)|("(?:[^"\\]|\\.)*"|'[^']*')|(\b\d[\d.]*(?:ms|s|m|h)?\b)|(^\s*(?:\} *)?[a-z]+(?= [^=]|$))/g;
const KINDS = ["comment", "string", "number", "word"];
const LONGEST_LINE = 2000;

export function coloured(line: string): Child[] {
  if (line.length > LONGEST_LINE) return [line];
  const parts: Child[] = [];
  let done = 0;
  for (const match of line.matchAll(TOKEN)) {
    const kind = KINDS.find((_, group) => match[group + 1]);
    parts.push(line.slice(done, match.index), h(`span.${kind ?? "word"}`, {}, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, line.slice(done)];
}

export function linesOf(sources: Sources, file: string): string[] | undefined {
  return sources.get(file)?.replace(/^\ufeff/, "").replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The line, with the part that a problem blames marked. */
export function blamed(line: string, { column, end_column }: Problem): Child[] {
  const characters = Array.from(line);
  const part = (from: number, to?: number): string => characters.slice(from, to).join("");
  return [...coloured(part(0, column - 1)), h("mark", {}, part(column - 1, end_column - 1)), part(end_column - 1)];
}

export function sourceView(sources: Sources, problems: Problem[]): { element: HTMLElement; show: (place: Place) => void } {
  const name = h("h3");
  const box = h("div.scroller", { tabindex: "0", role: "region", "aria-label": "Source" });
  let shown = "";

  const load = (file: string): void => {
    shown = name.textContent = file;
    const lines = linesOf(sources, file)?.map((line, index) => {
      const problem = problems.find((one) => one.file === file && one.line === index + 1);
      return add(h(problem ? "li.blamed" : "li"), problem ? blamed(line, problem) : coloured(line));
    });
    box.replaceChildren(lines ? add(h("ol.code"), lines) : h("p.empty", {}, "The report does not have this file."));
  };

  const show = ({ file, line }: Place): void => {
    if (file !== shown) load(file);
    box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = box.querySelectorAll("li").item(line - 1) as HTMLElement | null;
    current?.setAttribute("aria-current", "true");
    // It may not be in the document yet.
    if (current) queueMicrotask(() => reveal(current, box));
  };
  return { element: h("section.card.source", {}, name, box), show };
}
