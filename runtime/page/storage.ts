// An origin's local storage, as a saved session has it.

interface Stored {
  origin: string;
  localStorage?: { name: string; value: string }[];
}

export function readStorage(): Stored {
  const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  return { origin, localStorage: names.sort().map((name) => ({ name, value: localStorage.getItem(name) ?? "" })) };
}

export function writeStorage(stored: Stored): null {
  for (const { name, value } of stored.localStorage ?? []) localStorage.setItem(name, value);
  return null;
}
