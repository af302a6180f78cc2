// An origin's local and session storage, as a saved session has them.

interface Item {
  name: string;
  value: string;
}

export interface Stored {
  origin: string;
  localStorage?: Item[];
  sessionStorage?: Item[];
}

function itemsOf(storage: Storage): Item[] {
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return names.sort().map((name) => ({ name, value: storage.getItem(name) ?? "" }));
}

export function readStorage(): Stored {
  return { origin, localStorage: itemsOf(localStorage) };
}

export function readSessionStorage(): Item[] {
  return itemsOf(sessionStorage);
}

export function writeStorage(stored: Stored): null {
  for (const { name, value } of stored.localStorage ?? []) localStorage.setItem(name, value);
  for (const { name, value } of stored.sessionStorage ?? []) sessionStorage.setItem(name, value);
  return null;
}
