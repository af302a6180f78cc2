// An origin's IndexedDB databases, as a saved session has them. The form is that of Playwright's storage state.
import { decode, encode, NotPortable } from "./clones";
import { Refusal } from "./outcome";

interface Keyed {
  keyPath?: string;
  keyPathArray?: string[];
}

interface Store extends Keyed {
  name: string;
  autoIncrement: boolean;
  indexes: (Keyed & { name: string; multiEntry: boolean; unique: boolean })[];
  records: { key?: unknown; keyEncoded?: unknown; value?: unknown; valueEncoded?: unknown }[];
}

interface Database {
  name: string;
  version: number;
  stores: Store[];
}

const mostCharacters = 64 << 20;

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => {
      resolve(request.result);
    });
    request.addEventListener("error", () => {
      reject(request.error ?? new Error());
    });
    request.addEventListener("blocked", () => {
      reject(new Error("a page has an older version of it open"));
    });
  });
}

function keyed(path: string | string[] | null): Keyed {
  return Array.isArray(path) ? { keyPathArray: path } : { keyPath: path ?? undefined };
}

async function readStore(database: IDBDatabase, name: string, noteLoss: () => void): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = Array.from(store.indexNames, (one) => store.index(one)).map((index) => {
    return { name: index.name, ...keyed(index.keyPath), multiEntry: index.multiEntry, unique: index.unique };
  });
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf<unknown[]>(store.getAll())]);
  const { keyPath } = store as { keyPath: string | string[] | null };
  const records: Store["records"] = [];
  for (const [at, value] of values.entries()) {
    try {
      records.push({ keyEncoded: keyPath === null ? await encode(keys[at]) : undefined, valueEncoded: await encode(value) });
    } catch (error) {
      if (!(error instanceof NotPortable)) throw error;
      noteLoss();
    }
  }
  return { name, autoIncrement: store.autoIncrement, ...keyed(keyPath), indexes, records };
}

/** `unsaved` names the stores with a record that cannot leave the browser. */
export async function readDatabases(): Promise<{ databases: Database[]; unsaved: string[] }> {
  const databases: Database[] = [];
  const unsaved = new Set<string>();
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores: Store[] = [];
    for (const store of Array.from(database.objectStoreNames)) stores.push(await readStore(database, store, () => unsaved.add(`${name}/${store}`)));
    databases.push({ name, version: database.version, stores });
    database.close();
  }
  if (JSON.stringify(databases).length > mostCharacters) throw new Refusal("failure", `${origin} has more than 64 MiB in IndexedDB, which is too much for a session`);
  return { databases, unsaved: [...unsaved] };
}

function createStores(database: IDBDatabase, stores: Store[]): void {
  for (const { name, keyPath, keyPathArray, autoIncrement, indexes } of stores) {
    if (database.objectStoreNames.contains(name)) continue;
    const store = database.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
    for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
  }
}

async function writeStore(database: IDBDatabase, { name, records }: Store): Promise<void> {
  // A transaction ends as soon as anything else is awaited.
  const decoded: [unknown, unknown][] = [];
  for (const { key, keyEncoded, value, valueEncoded } of records) {
    decoded.push([valueEncoded === undefined ? value : await decode(valueEncoded), key ?? (await decode(keyEncoded))]);
  }
  const transaction = database.transaction(name, "readwrite");
  for (const [value, key] of decoded) transaction.objectStore(name).put(value, key as IDBValidKey | undefined);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => {
      reject(transaction.error ?? new Error());
    };
  });
}

async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  const present = (await indexedDB.databases()).find((one) => one.name === name);
  const opening = indexedDB.open(name, Math.max(version, present?.version ?? 0));
  opening.onupgradeneeded = () => {
    createStores(opening.result, stores);
  };
  const database = await resultOf(opening);
  try {
    for (const store of stores) await writeStore(database, store);
  } finally {
    database.close();
  }
}

export async function writeDatabases({ indexedDB: databases }: { indexedDB: Database[] }): Promise<null> {
  for (const database of databases) {
    await writeDatabase(database).catch((error: unknown) => {
      throw new Refusal("failure", `cannot restore the database ${JSON.stringify(database.name)} of ${origin}: ${error instanceof Error ? error.message : ""}`);
    });
  }
  return null;
}
