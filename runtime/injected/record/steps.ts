// Tells the runtime of steps. A step is sent as soon as it begins, since its page may be gone a moment later,
// and is amended as it turns out to be more: a click becomes a double click, a key becomes text in a field.
import { describeElement, type ElementDescriptor } from "../heal/request";

declare global {
  /** The binding of runtime/capture/person/worlds.cpp. */
  function hagRecord(message: string): void;
}

export interface Draft {
  verb: string;
  /** Elements, and plain values. */
  operands: (ElementDescriptor | string | string[] | number | null)[];
  with?: Record<string, unknown>;
  /** For `expect`: what is read of the element. */
  read?: "visible" | "checked" | "unchecked" | "value" | "text";
  /** The name for the text of a `fill`, if that is a secret. */
  secret?: string;
}

export interface Subject {
  element: Element;
  descriptor: ElementDescriptor;
}

export interface Sent {
  id: number;
  draft: Draft;
  subject: Subject | undefined;
}

const REMEMBERED = 8;
const recent: Sent[] = [];
let lastId = 0;

export function tell(message: { type: string } & Record<string, unknown>): void {
  hagRecord(JSON.stringify(message));
}

/** The element as it is now, before the page has answered the person's input. */
export function subjectOf(element: Element): Subject {
  return { element, descriptor: describeElement(element, []) };
}

export function latest(back = 1): Sent | undefined {
  return recent.at(-back);
}

export function add(draft: Draft, subject?: Subject): Sent {
  const sent = { id: ++lastId, draft, subject };
  recent.push(sent);
  if (recent.length > REMEMBERED) recent.shift();
  amend(sent, draft);
  return sent;
}

/** For what no step can repeat. The script stops there, rather than go on without it. */
export function addFailure(message: string): void {
  if (latest()?.draft.operands[0] !== message) add({ verb: "fail", operands: [message] });
}

export function amend(sent: Sent, draft: Draft): void {
  sent.draft = draft;
  tell({ type: "step", id: sent.id, ...draft });
}

export function retract(sent: Sent): void {
  if (recent.includes(sent)) recent.splice(recent.indexOf(sent), 1);
  tell({ type: "retract", id: sent.id });
}

/** Listens before the page does, to what the person did and not to what a script made up. */
export function on<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type], target: Element) => void): void {
  const relay = (event: WindowEventMap[Type]): void => {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof Element) listener(event, target);
  };
  const listen = (): void => {
    addEventListener(type, relay, true);
  };
  listeners.push(listen);
  listen();
}

const listeners: (() => void)[] = [];

// document.open() removes every listener, and adding one twice does nothing.
new MutationObserver(() => {
  for (const listen of listeners) listen();
}).observe(document, { childList: true });

/** For what is the browser's business, such as its menu or a shortcut, unless the page takes it over. */
export function ifPageTakes(event: Event, record: () => void): void {
  setTimeout(() => {
    if (event.defaultPrevented) record();
  });
}
