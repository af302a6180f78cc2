// The tabs under a timeline: screenshots, the page's snapshot, console, network, model exchanges and heals.
import { add, type Child, h, picture, tabs } from "./dom";
import { type Attempt, type Heal, isBad, type Message, type Moment, type Request } from "./model";
import { coloured } from "./source";
import { outcomeOf, sizeText, spanOf, timeText, tokensText } from "./words";

// The traits of a fingerprint that mean something to a person.
const TRAITS = { role: "Role", names: "Name", marks: "Attributes", row: "Row", section: "Section", topic: "Topic", beside: "Beside", place: "Inside" };

function text(label: string, content: string): HTMLElement {
  return h("pre.scroller", { tabindex: "0", role: "region", "aria-label": label }, content);
}

function table(name: string, headings: string[], rows: HTMLElement[]): HTMLElement {
  const head = h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading))));
  return h("div.scroller", { tabindex: "0" }, h(`table.${name}`, {}, head, add(h("tbody"), rows)));
}

function row(level: string, ...cells: Child[]): HTMLElement {
  return h("tr", { "data-level": level }, ...cells.map((cell) => h("td", {}, cell)));
}

export function consoleTable(messages: Message[]): HTMLElement {
  const origin = ({ url, line }: Message): Child =>
    url && h("span", { title: url }, `${url.replace(/[?#].*/s, "").split("/").at(-1) ?? ""}:${line}`);
  return table("console", ["At", "Level", "Message", "From"], messages.map((one) => row(one.level, timeText(one.start_ms), one.level, one.text, origin(one))));
}

function networkTable(requests: Request[], whole: number): HTMLElement {
  const rows = requests.map((one) =>
    row(
      isBad(one) ? "error" : "log",
      outcomeOf(one),
      one.method,
      one.url,
      one.type,
      sizeText(one.bytes),
      one.duration_ms === undefined ? "" : timeText(one.duration_ms),
      spanOf(one.start_ms, one.duration_ms ?? whole - one.start_ms, whole),
    ),
  );
  return table("network", ["Status", "Method", "URL", "Type", "Size", "Time", "When"], rows);
}

function exchangeView({ text: model, exchange, duration_ms, image }: Moment, index: number, isOpen: boolean): Child {
  if (!exchange) return undefined;
  const facts = `${model} · ${tokensText(exchange.usage)} · ${timeText(duration_ms)}`;
  const side = (title: string, content: string, more?: Child): HTMLElement => h("div", {}, h("h4", {}, title), text(title, content.trim()), more);
  return h(
    "details.exchange",
    { open: isOpen ? "" : undefined },
    h("summary", {}, h("b", {}, `Call ${index + 1}`), h("span.quiet", {}, facts)),
    h("div.beside", {}, side("Prompt", exchange.prompt, picture(image, "Sent with the prompt")), side("Reply", exchange.reply)),
  );
}

function traitText(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(traitText).join(", ");
  if (typeof value !== "object" || value === null) return "";
  return Object.entries(value).map(([name, part]) => `${name}="${traitText(part)}"`).join(" ");
}

function healView(heal: Heal): HTMLElement {
  const compared = (label: string, before: Child[], after: Child[], differs: boolean): HTMLElement =>
    h(differs ? "tr.differs" : "tr", {}, h("th", { scope: "row" }, label), h("td", {}, ...before), h("td", {}, ...after));
  const traits = Object.entries(TRAITS).flatMap(([name, label]) => {
    const before = traitText(heal.element_before?.[name]);
    const after = traitText(heal.element_after?.[name]);
    return before || after ? compared(label, [before], [after], heal.element_after !== undefined && before !== after) : [];
  });
  const title = h("h4", {}, `${heal.file}:${heal.line}`, h("span.quiet", {}, `found again by ${heal.by === "model" ? "the model" : "its fingerprint"}`));
  const rows = [compared("Locator", coloured(heal.before), coloured(heal.after), true), ...traits];
  return h("article.heal", {}, h("div", {}, title, table("traits", ["Element", "Before", "After"], rows)), picture(heal.image, "After the step"));
}

export function evidenceView(attempt: Attempt): { element: HTMLElement; open: (moment: Moment) => void } | undefined {
  const { timeline, heals, snapshot, network, console: messages } = attempt;
  const calls = timeline.filter(({ exchange }) => exchange);
  const shots = timeline.filter(({ kind, image }) => kind === "screenshot" && image).map(({ image, text: name }) => picture(image, name));
  if (attempt.image) shots.push(picture(attempt.image, "At the failure"));
  const errors = messages.filter(({ level }) => level === "error").length;
  let wantedCall = calls[0];

  const all = [
    { kind: "snapshot", name: "Page snapshot", count: snapshot ? NaN : 0, content: () => text("Page snapshot", snapshot) },
    { kind: "console", name: "Console", count: messages.length, bad: errors, content: () => consoleTable(messages) },
    { kind: "network", name: "Network", count: network.length, bad: network.filter(isBad).length, content: () => networkTable(network, attempt.duration_ms) },
    { kind: "screenshot", name: "Screenshots", count: shots.length, content: () => add(h("div.gallery"), shots) },
    { kind: "model", name: "Model", count: calls.length, content: () => add(h("div"), calls.map((call, index) => exchangeView(call, index, call === wantedCall))) },
    { kind: "heal", name: "Heals", count: heals.length, content: () => add(h("div"), heals.map(healView)) },
  ].filter(({ count }) => count !== 0);
  if (all.length === 0) return undefined;

  const indexOf = (kind: string): number => all.findIndex((tab) => tab.kind === kind);
  const preferred = attempt.problems.length > 0 ? [] : ["heal", "model", "screenshot"];
  const view = tabs(
    "Evidence",
    all.map(({ name, count, bad = 0, content }) => ({
      label: [name, count > 0 && h("span.count", {}, String(count)), bad > 0 && h("span.count.bad", {}, `${bad} ✕`)],
      content,
    })),
    preferred.map(indexOf).find((index) => index >= 0) ?? 0,
  );
  view.element.classList.add("card");

  const open = (moment: Moment): void => {
    if (indexOf(moment.kind) < 0) return;
    if (moment.exchange) wantedCall = moment;
    view.choose(indexOf(moment.kind));
    view.element.querySelectorAll("details").forEach((details, index) => (details.open = calls[index] === wantedCall));
    (view.element.querySelector("details[open]") ?? view.element).scrollIntoView({ block: "nearest" });
  };
  return { element: view.element, open };
}
