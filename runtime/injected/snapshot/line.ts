// What a snapshot is made of. The runtime quotes and lays out the lines, so a page cannot forge one.

export interface Entry {
  element: Element | null;
  /** An ARIA role, "clickable", "frame" and the like, or "" for plain text. */
  role: string;
  name: string;
  /** Words of ours, never of the page's. */
  states: string[];
  /** Names of ours with values of the page's. */
  details: [string, string][];
  isControl?: boolean;
  children: Entry[];
}

/** An entry as it is sent, without what is empty. */
export interface Line extends Partial<Omit<Entry, "element" | "children">> {
  depth: number;
  ref?: string;
}

export interface Options {
  /** Elements with these tags are listed too, with their attributes. */
  tags?: string[];
  /** Keeps repeated text and advertisements, for finding every place where a secret shows. */
  verbatim?: boolean;
  /** Also what is hidden, which a style for print may show. */
  withHidden?: boolean;
}

export function entryFor(element: Element | null, role: string, name = ""): Entry {
  return { element, role, name, states: [], details: [], children: [] };
}
