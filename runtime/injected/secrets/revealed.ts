// Remembers the password fields that a "Show password" button has turned into plain ones.

declare global {
  var hagPasswords: { known: WeakSet<Node>; byParent: WeakMap<Node, HTMLInputElement>; observer: MutationObserver } | undefined;
}

function note(changes: MutationRecord[]): void {
  for (const change of changes) if (change.oldValue?.toLowerCase() === "password") memory.known.add(change.target);
}

// The hooks start this with the document, and the page script takes it over when it is loaded.
const isFirst = !globalThis.hagPasswords;
const memory = (globalThis.hagPasswords ??= { known: new WeakSet<Node>(), byParent: new WeakMap<Node, HTMLInputElement>(), observer: new MutationObserver(note) });

export function watchForReveals(root: Document | ShadowRoot): void {
  memory.observer.observe(root, { subtree: true, attributes: true, attributeFilter: ["type"], attributeOldValue: true });
}

export function rememberPassword(field: Element): void {
  memory.known.add(field);
}

export function wasPassword(field: HTMLInputElement): boolean {
  note(memory.observer.takeRecords());
  const before = field.parentNode && memory.byParent.get(field.parentNode);
  return memory.known.has(field) || (before?.isConnected === false && before.id === field.id && before.name === field.name);
}

// Some buttons put a new field in the place of the masked one.
function noteMaskedFields(): void {
  for (const field of document.querySelectorAll<HTMLInputElement>("input[type=password i]")) {
    if (field.parentNode && (field.id || field.name)) memory.byParent.set(field.parentNode, field);
  }
}

if (isFirst) {
  watchForReveals(document);
  addEventListener("pointerdown", noteMaskedFields, true);
}
