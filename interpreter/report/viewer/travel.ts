// Time travel: the page before and after the chosen step, with that step's requests and console, under a film strip.
import { button, h } from "./dom";
import { consoleTable } from "./evidence";
import { filmView } from "./film";
import { History } from "./history";
import { inspectorView } from "./inspector";
import { type Attempt, isBad, type Moment, type Stop, type Travel } from "./model";
import type { Replica, Spot } from "./replica";
import { requestsView } from "./requests";
import { type Scene, stageView, targetsOf } from "./stage";

type Side = "before" | "after";
type Step = Moment & { stop: Stop };
const PANES = ["Requests", "Console", "DOM"] as const;
type Pane = (typeof PANES)[number];

/** When what happens stops being a step's doing: at its last snapshot, which comes after the next step has begun. */
function endOfStep(history: History, steps: Step[], at: number, isLoad: boolean): number {
  if (at < 0) return 0;
  const after = history.snapshots[steps[at]?.stop.after ?? -1];
  // An `open` that had no effects to wait for loads its page at once.
  const isLate = after !== undefined && (!isLoad || after.mark === "settled");
  return Math.max(steps[at + 1]?.start_ms ?? Infinity, isLate ? after.start_ms + 1 : 0);
}

export class TravelView {
  private readonly history: History;
  private readonly steps: Step[];
  private readonly stage;
  private readonly film;
  private readonly address = h("span.address");
  private readonly switches = h("div.switches", { role: "group", "aria-label": "Evidence of the step" });
  private readonly pane = h("div");
  private readonly sides = (["before", "after"] as const).map((side) =>
    button("button", { value: side }, () => this.showSide((this.wantedSide = side)), side === "before" ? "Before" : "After"),
  );

  private step: Step | undefined;
  private replica: Replica | undefined;
  private inspected: Spot | undefined;
  private wantedSide: Side | undefined;
  private wantedPane: Pane | undefined;
  private isFollowingFilm = false;
  private chooseMoment: (index: number) => void = () => undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly travel: Travel,
  ) {
    this.history = new History(travel);
    this.steps = attempt.timeline.filter((moment): moment is Step => moment.stop !== undefined);
    this.stage = stageView(this.history, "The recorded page");
    const stops = [...this.steps.map(({ stop }) => stop), ...(travel.end ? [travel.end] : [])].sort((one, other) => one.after - other.after);
    this.film = filmView(this.history, stops, travel.notices, (scene) => this.showFilm(scene));
  }

  /** `choose` picks a line of `steps`. */
  arrange(steps: HTMLElement, source: HTMLElement, choose: (index: number) => void): HTMLElement {
    this.chooseMoment = choose;
    const bar = h("div.bar", {}, h("div.switches", { role: "group", "aria-label": "Side of the step" }, ...this.sides), this.address);
    const page = h("section.card", { "aria-label": "Time travel" }, bar, this.stage.element);
    const ofStep = h("section.card.of-step", {}, h("div.bar", {}, this.switches), this.pane);
    return h("div.stack", {}, this.film.element, h("div.travel", {}, h("div.script", {}, steps, source), h("div.stack", {}, page, ofStep)));
  }

  /** For a line of the timeline. One that is no step shows what the step before it left. */
  choose(index: number): void {
    const { timeline } = this.attempt;
    const moment = timeline[index];
    const isUnrecorded = moment?.kind === "step" && !moment.stop;
    this.step = isUnrecorded ? undefined : (timeline.slice(0, index + 1).findLast(({ stop }) => stop) as Step | undefined);
    if (this.isFollowingFilm) return;
    const acts = this.history.snapshots[this.step?.stop.target ?? -1]?.mark === "input" && !this.step?.error;
    // The frames must be in the document first.
    queueMicrotask(() => this.showSide(this.step === moment ? (this.wantedSide ?? (acts ? "before" : "after")) : "after"));
  }

  /** For a failure that was no step's. */
  showEnd(): void {
    const { end } = this.travel;
    if (!end) return;
    queueMicrotask(() => {
      this.film.follow(end.after);
      this.show({ tab: end.tab, index: end.after, target: -1 });
    });
  }

  private showSide(side: Side): void {
    const { tab = "", target = -1, [side]: index = -1 } = this.step?.stop ?? {};
    this.film.follow(index);
    this.show({ tab, index, target }, side);
  }

  private showFilm(scene: Scene): void {
    const step = this.steps.find(({ stop }) => stop.after > scene.index || (stop.after === scene.index && scene.target < 0)) ?? this.steps.at(-1);
    this.isFollowingFilm = true;
    if (step) this.chooseMoment(this.attempt.timeline.indexOf(step));
    this.isFollowingFilm = false;
    this.show(scene);
  }

  private show(scene: Scene, side?: Side): void {
    const replica = (this.replica = this.stage.show(scene));
    for (const one of this.sides) one.setAttribute("aria-pressed", String(one.getAttribute("value") === side));
    const { url = "", isCut } = replica.top?.view ?? {};
    this.address.textContent = this.address.title = isCut ? `${url} (too large to record whole)` : url;
    [this.inspected] = targetsOf(this.history, scene);
    for (const inner of replica.documents) inner.addEventListener("pointerdown", (event) => this.inspect(event), true);
    this.showPane();
  }

  private inspect(event: Event): void {
    this.inspected = this.replica?.spots.get(event.composedPath()[0] as Element);
    this.wantedPane = "DOM";
    this.showPane();
  }

  private showPane(): void {
    const at = this.step ? this.steps.indexOf(this.step) : -1;
    const isOfStep = ({ start_ms, type }: { start_ms: number; type?: string }): boolean => {
      const endOf = (index: number): number => endOfStep(this.history, this.steps, index, type === "Document");
      return start_ms >= endOf(at - 1) && start_ms < endOf(at);
    };
    const [requests, messages] = [this.attempt.network.filter(isOfStep), this.attempt.console.filter(isOfStep)];
    const counts = { Requests: requests.length, Console: messages.length, DOM: undefined };
    const isAlarming = { Requests: requests.some(isBad), Console: messages.some(({ level }) => level === "error"), DOM: false };
    const shown = this.wantedPane ?? PANES.find((name) => counts[name] !== 0) ?? "DOM";
    const switchTo = (name: Pane): void => {
      this.wantedPane = name;
      this.showPane();
      this.switches.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    };
    const countOf = (name: Pane): HTMLElement | false => counts[name] !== undefined && h(isAlarming[name] ? "span.count.bad" : "span.count", {}, String(counts[name]));
    this.switches.replaceChildren(...PANES.map((name) => button("button", { "aria-pressed": String(name === shown) }, () => switchTo(name), name, " ", countOf(name))));
    const views = { Requests: () => requestsView(requests), Console: () => consoleTable(messages), DOM: () => (this.replica ? inspectorView(this.replica, this.inspected) : "") };
    this.pane.replaceChildren(counts[shown] === 0 ? h("p.empty", {}, "None in this step.") : views[shown]());
  }
}
