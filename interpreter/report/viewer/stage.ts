// A frame that shows a tab at any snapshot, scaled to the room that it has.
import { h } from "./dom";
import type { History } from "./history";
import { outline, Replica, sandboxedFrame, type Spot } from "./replica";

const TARGET = "#e6198c";

export interface Scene {
  tab: string;
  index: number;
  /** The snapshot that names the elements to mark, or -1. */
  target: number;
}

export function targetsOf(history: History, { target }: Scene): Spot[] {
  const { document = "", targets = [] } = history.snapshots[target] ?? {};
  return targets.map((id) => ({ document, id }));
}

export function stageView(history: History, title: string): { element: HTMLElement; show: (scene: Scene) => Replica } {
  const frame = sandboxedFrame(title);
  const gap = h("p.empty");
  const element = h("div.stage", {}, frame, gap);
  const fit = (): void => {
    const [width, height] = [frame.offsetWidth, frame.offsetHeight];
    const scale = Math.min(1, element.clientWidth / width, element.clientHeight / height);
    frame.style.transform = `translateX(${(element.clientWidth - width * scale) / 2}px) scale(${scale})`;
  };
  new ResizeObserver(fit).observe(element);

  const show = (scene: Scene): Replica => {
    const replica = new Replica(history, scene.index, scene.tab, frame);
    const isShown = replica.top !== undefined && frame.contentDocument !== null;
    frame.style.visibility = isShown ? "" : "hidden";
    gap.textContent = isShown ? "" : replica.top ? "This server shows the report in a sandbox. Download it to see the page." : "No page was recorded here.";
    if (replica.top) element.style.aspectRatio = replica.top.view.size.join(" / ");
    for (const target of targetsOf(history, scene).map((spot) => replica.elementAt(spot))) {
      target?.setAttribute("data-hag-target", "");
      if (target) outline(target, TARGET);
    }
    fit();
    return replica;
  };
  return { element, show };
}
