// What the recorder of time travel sends. interpreter/report/snapshots.cpp masks it, and the HTML report shows it.

/** What markup does not say of a node. */
export interface State {
  /** The namespace, if it is not HTML's. */
  space?: string;
  shadow?: number;
  /** Style sheets whose rules a script has made. */
  sheets?: number[];
  isOff?: boolean;
  value?: string;
  /** The field has a password or the like, which stays in the page. */
  isSecret?: boolean;
  isOn?: boolean;
  isMixed?: boolean;
  layer?: "modal" | "popover";
  scroll?: [number, number];
  /** The address that an image or a linked sheet was loaded from. */
  url?: string;
  /** A data: URL. */
  pixels?: string;
  size?: [number, number];
  /** Names the frame inside it, among the report's `links`. */
  frame?: string;
}

/** A number is another node, and a string is text. */
export type Child = number | string;

/** The tag may also be #document, #shadow, #sheet or #rule. Attributes are names and values in turn. */
export type NodeRecord = [id: number, tag: string, attributes: string[], children: Child[], state?: State];

/** `input`: a step is about to act. `settled`: the step before has had its effects. `end`: a step has ended. */
export type Mark = "input" | "settled" | "end";

/** A document at one moment, as the nodes that differ from the snapshot before. Node 1 is the document. */
export interface Snapshot {
  /** It builds on no earlier one. */
  isWhole?: boolean;
  isQuirky?: boolean;
  /** A limit left some of it out. */
  isCut?: boolean;
  document: string;
  url: string;
  base: string;
  size: [number, number];
  isDark: boolean;
  nodes: NodeRecord[];
  mark?: Mark;
  step?: number;
  targets?: number[];
  hovered?: number;
  focused?: number;
  /** The texts of the alerts, toasts and the like that are in view. */
  notices: string[];
}
