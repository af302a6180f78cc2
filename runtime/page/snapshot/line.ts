// What a snapshot is made of. The runtime quotes and lays out the lines, so a page cannot forge one.

export interface Line {
  depth: number;
  /** An ARIA role, "clickable", "frame" and the like, or "" for plain text. */
  role: string;
  name: string;
  ref?: string;
  /** Words of ours, never of the page's. */
  states: string[];
  /** Names of ours with values of the page's. */
  details: [string, string][];
  isControl?: boolean;
}

export interface Entry extends Omit<Line, "depth" | "ref"> {
  element: Element | null;
  children: Entry[];
}

export interface Options {
  /** Elements with these tags are listed too, with their attributes. */
  tags?: string[];
  /** Keeps repeated text and advertisements, for finding every place where a secret shows. */
  verbatim?: boolean;
}

export function entryFor(element: Element | null, role: string, name = ""): Entry {
  return { element, role, name, states: [], details: [], children: [] };
}
