// The HTML report: reads the JSON in its own file, and lays out the summary, the list and the chosen test.
import { testView } from "./detail";
import { button, h } from "./dom";
import { files } from "./history";
import { listView, type View } from "./list";
import { type Report, STATUSES } from "./model";
import { counted, timeText, tokensText, wordFor } from "./words";

const report = JSON.parse(document.getElementById("report")?.textContent ?? "") as Report;
const sources = new Map(report.sources.map(({ file, text }) => [file, text]));
for (const { name, value } of report.files) files.set(name, value);
const { summary, runs, gaps } = report;
const present = STATUSES.filter((status) => summary[status] > 0);
const headline = present.map((status) => `${summary[status]} ${wordFor(status)}`).join(", ") || "No tests";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function banner(): HTMLElement {
  const [first] = runs;
  const started = new Date(Math.min(...runs.map((run) => run.started_ms)));
  const facts = [
    started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    timeText(summary.duration_ms),
    runs.length > 1 ? counted(runs.length, first?.shards === 1 ? "run" : "shard") : first && first.shards > 1 && `shard ${first.shard}/${first.shards}`,
    summary.heals > 0 && `${counted(summary.heals, "locator")} healed`,
    summary.model.calls > 0 ? `${counted(summary.model.calls, "model call")}: ${tokensText(summary.model)}` : "no model calls",
  ];
  const shares = present.map((status) => {
    const share = h("span", { "data-status": status });
    share.style.flexGrow = String(summary[status]);
    return share;
  });
  const counts = present.flatMap((status) => [h("span", { "data-status": status }, `${summary[status]} ${wordFor(status)}`), " "]);
  return h(
    "header.banner",
    {},
    h("span.logo", { title: `hag ${report.hag}` }, "hag"),
    h("h1", {}, ...(counts.length > 0 ? counts : [headline])),
    h("p.facts", {}, ...facts.map((fact) => fact && h("span", {}, fact))),
    button("button.theme", { "aria-label": "Switch between light and dark" }, switchTheme, "◐"),
    h("div.shares", {}, ...shares),
    ...gaps.map((gap) => h("p.gap", { role: "alert" }, gap)),
  );
}

function viewInAddress(): View {
  const given = new URLSearchParams(location.hash.slice(1));
  return { filter: given.get("filter") ?? "all", search: given.get("search") ?? "", test: given.get("test") ?? "" };
}

const view = viewInAddress();
const main = h("main");
const list = listView(report, view, (test) => {
  main.replaceChildren(test ? testView(test, sources) : h("p.empty", {}, report.tests.length > 0 ? "No test matches." : "This run had no tests."));
  main.scrollTop = 0;
  try {
    history.replaceState(null, "", `#${new URLSearchParams({ ...view }).toString()}`);
  } catch {
    // A CI server may show the report in a sandbox, where the address cannot change.
  }
});

const KEYS: Record<string, () => void> = {
  j: () => list.move(1),
  k: () => list.move(-1),
  s: () => main.querySelector<HTMLElement>(".timeline [aria-selected=true]")?.focus(),
  "/": () => list.search.focus(),
  t: switchTheme,
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  const isBusy = event.target === list.search || document.querySelector("dialog[open]") !== null;
  if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", () => {
  Object.assign(view, viewInAddress());
  list.refresh();
});

document.title = `${headline} · hag`;
document.body.append(banner(), list.element, main);
list.refresh();
