// Remembers the password fields that a "Show password" button has turned into plain ones.

interface Memory {
  known: WeakSet<Node>;
  /** The masked field that each parent has lost. Some buttons put a new field in its place. */
  removed: WeakMap<Node, HTMLInputElement>;
}

declare global {
  var hagPasswords: Memory | undefined;
}

let observer: MutationObserver | undefined;

// The hooks and the page script are separate bundles, which share this.
function memory(): Memory {
  return (globalThis.hagPasswords ??= { known: new WeakSet(), removed: new WeakMap() });
}

export function noteReveal(change: MutationRecord): void {
  if (change.type === "attributes") {
    if (change.oldValue?.toLowerCase() === "password") rememberPassword(change.target);
    return;
  }
  for (const node of change.removedNodes) {
    if (node instanceof HTMLInputElement && node.type === "password" && (node.id || node.name)) memory().removed.set(change.target, node);
  }
}

function noteReveals(changes: MutationRecord[]): void {
  for (const change of changes) noteReveal(change);
}

/** A caller that observes children itself leaves `childList` off, and hands its records to `noteReveal`. */
export function watchForReveals(root: Document | ShadowRoot, { childList }: { childList: boolean }): void {
  observer ??= new MutationObserver(noteReveals);
  observer.observe(root, { subtree: true, childList, attributeFilter: ["type"], attributeOldValue: true });
}

export function rememberPassword(field: Node): void {
  memory().known.add(field);
}

export function wasPassword(field: HTMLInputElement): boolean {
  noteReveals(observer?.takeRecords() ?? []);
  const before = field.parentNode && memory().removed.get(field.parentNode);
  return memory().known.has(field) || (before?.isConnected === false && before.id === field.id && before.name === field.name);
}
