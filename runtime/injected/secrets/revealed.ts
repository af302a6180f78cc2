// Remembers the password fields that a "Show password" button has turned into plain ones.

declare global {
  var hagPasswords: { known: WeakSet<Node>; observer: MutationObserver } | undefined;
}

function note(changes: MutationRecord[]): void {
  for (const change of changes) if (change.oldValue?.toLowerCase() === "password") memory.known.add(change.target);
}

// The hooks start this with the document, and the page script takes it over when it is loaded.
const memory = (globalThis.hagPasswords ??= { known: new WeakSet<Node>(), observer: new MutationObserver(note) });

export function watchForReveals(root: Document | ShadowRoot): void {
  memory.observer.observe(root, { subtree: true, attributes: true, attributeFilter: ["type"], attributeOldValue: true });
}

export function rememberPassword(field: Element): void {
  memory.known.add(field);
}

export function wasPassword(field: Element): boolean {
  note(memory.observer.takeRecords());
  return memory.known.has(field);
}

watchForReveals(document);
