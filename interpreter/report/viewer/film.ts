// The film strip. Its pictures are snapshots too, so it can show nothing that was masked in them.
import { add, button, h } from "./dom";
import type { History } from "./history";
import type { Notice, Stop } from "./model";
import { type Scene, stageView } from "./stage";
import { timeText } from "./words";

const THUMBNAILS = 8;
const MOST_NOTICES = 6;

/** Each snapshot at which something changed or was aimed at, in the tab of the step that it came in. */
function scenesOf(history: History, stops: Stop[]): Scene[] {
  const begun = new Set<string>();
  return history.snapshots.flatMap(({ nodes, mark, url, frame }, index) => {
    const { tab } = stops.find(({ after }) => after >= index) ?? stops.at(-1) ?? { tab: frame };
    const isBlank = url === "about:blank" && nodes.length <= 4;
    if (!isBlank) begun.add(frame);
    return begun.has(tab) && (mark === "input" || nodes.length > 0) ? { tab, index, target: mark === "input" ? index : -1 } : [];
  });
}

function spread<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : Array.from({ length: count }, (_, at) => items[Math.round((at * (items.length - 1)) / (count - 1))] as Item);
}

export interface Film {
  element: HTMLElement;
  /** Stops playing, and moves to this snapshot without showing it. */
  follow(index: number): void;
}

export function filmView(history: History, stops: Stop[], notices: Notice[], show: (scene: Scene) => void): Film {
  const scenes = scenesOf(history, stops);
  const timeOf = (scene?: Scene): number => history.snapshots[scene?.index ?? 0]?.start_ms ?? 0;
  const positionOf = (index: number): number => Math.max(0, scenes.findLastIndex((scene) => scene.index <= index));
  const slider = h("input", { type: "range", max: String(scenes.length - 1), "aria-label": "Moment" }) as HTMLInputElement;
  const clock = h("span.time");
  let timer: number | undefined;
  /** Where Play goes on from: the start, unless the film itself was last moved. */
  let next = 0;

  const moveTo = (position: number): void => {
    slider.valueAsNumber = position;
    clock.textContent = timeText(timeOf(scenes[position]));
    slider.setAttribute("aria-valuetext", clock.textContent);
    const current = thumbnails.findLast((one) => one.position <= position);
    for (const one of thumbnails) one.element.setAttribute("aria-current", String(one === current));
  };
  const stop = (): void => {
    clearTimeout(timer);
    timer = undefined;
    player.textContent = "Play";
  };
  const go = (position: number): void => {
    const scene = scenes[position];
    stop();
    moveTo(position);
    next = (position + 1) % scenes.length;
    if (scene) show(scene);
  };
  // A test is far quicker than the eye, but for its waits.
  const play = (position: number): void => {
    go(position);
    if (position + 1 >= scenes.length || !slider.isConnected) return;
    const least = history.snapshots[scenes[position]?.index ?? 0]?.mark ? 450 : 100;
    timer = setTimeout(() => play(position + 1), Math.min(1200, Math.max(least, timeOf(scenes[position + 1]) - timeOf(scenes[position]))));
    player.textContent = "Pause";
  };
  const toggle = (): void => (timer === undefined ? play(next) : stop());
  const player = button("button.play", {}, toggle, "Play");
  slider.addEventListener("input", () => go(slider.valueAsNumber));

  const latest = notices.slice(-MOST_NOTICES);
  const telling = latest.slice(-2).map(({ snapshot }) => positionOf(snapshot));
  const positions = [...new Set([...spread([...scenes.keys()], THUMBNAILS - telling.length), ...telling])].sort((one, other) => one - other);
  const thumbnails = positions.flatMap((position, order) => {
    const scene = scenes[position];
    if (!scene) return [];
    const at = timeText(timeOf(scene));
    const stage = stageView(history, `The page at ${at}`);
    stage.element.inert = true;
    // One at a time, so that the report answers meanwhile.
    setTimeout(() => stage.element.isConnected && stage.show(scene), 30 * (order + 1));
    return { position, element: button("button.thumbnail", { "aria-label": `Go to ${at}` }, () => go(position), stage.element, h("span.time", {}, at)) };
  });

  const noticeButton = ({ text, start_ms, end_ms, snapshot }: Notice): HTMLElement =>
    button("button.notice", { title: text }, () => go(positionOf(snapshot)), h("span", {}, text), h("span.quiet", {}, end_ms === undefined ? `from ${timeText(start_ms)}` : `${timeText(start_ms)} to ${timeText(end_ms)}`));
  const element = h(
    "section.card.film",
    { "aria-label": "Film strip" },
    add(h("div.strip"), thumbnails.map((one) => one.element)),
    h("div.transport", {}, player, slider, clock),
    latest.length > 0 && add(h("div.notices", { role: "group", "aria-label": "Messages that the page showed" }, h("span.quiet", {}, "The page said")), latest.map(noticeButton)),
  );
  const follow = (index: number): void => {
    stop();
    moveTo(positionOf(index));
    next = 0;
  };
  return { element, follow };
}
