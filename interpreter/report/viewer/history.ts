// An attempt's snapshots, from which any frame's document can be had as it was at any of them.
import type { NodeRecord, Snapshot } from "../../../runtime/injected/travel/format";
import type { Pair, Travel } from "./model";

/** A document at one moment. */
export interface Past {
  view: Snapshot;
  nodes: Map<number, NodeRecord>;
}

/** The report's style sheets, images and fonts, by name. */
export const files = new Map<string, string>();

const toMap = (pairs: Pair[]): Map<string, string> => new Map(pairs.map(({ name, value }) => [name, value]));
const withoutQuery = (url: string): string => url.replace(/[?#].*/s, "");

export class History {
  readonly snapshots: (Snapshot & { frame: string; start_ms: number })[];
  readonly links: Map<string, string>;
  private readonly resources: Map<string, string>;

  constructor({ snapshots, links, resources }: Travel) {
    this.snapshots = snapshots.map(({ json, frame, start_ms }) => ({ ...(JSON.parse(json) as Snapshot), frame, start_ms }));
    this.links = toMap(links);
    // An address whose query was masked is found without it.
    const masked = resources.filter(({ name }) => name.includes("***")).map(({ name, value }) => ({ name: withoutQuery(name), value }));
    this.resources = toMap([...masked, ...resources]);
  }

  at(frame: string, index: number): Past | undefined {
    const own = this.snapshots.slice(0, index + 1).filter((one) => one.frame === frame);
    const view = own.at(-1);
    if (!view) return undefined;
    const nodes = new Map<number, NodeRecord>();
    for (const snapshot of own.slice(own.findLastIndex(({ isWhole }) => isWhole))) for (const node of snapshot.nodes) nodes.set(node[0], node);
    return { view, nodes };
  }

  /** What the page loaded from there: a style sheet's text, or a data: URL. */
  resource(reference: string, base: string): { url: string; content: string } | undefined {
    try {
      const url = new URL(reference, base).href.replace(/#.*/s, "");
      const content = files.get(this.resources.get(url) ?? this.resources.get(withoutQuery(url)) ?? "");
      return content === undefined ? undefined : { url, content };
    } catch {
      return undefined;
    }
  }
}
