// Remembers what is worked out about the page during a search or a run of reads, in which it cannot change.

let isStill = false;
const memories: Map<unknown, unknown>[] = [];

/** Runs `work`, which must neither wait nor change the page. */
export function whileStill<Value>(work: () => Value): Value {
  if (isStill) return work();
  isStill = true;
  try {
    return work();
  } finally {
    isStill = false;
    for (const memory of memories.splice(0)) memory.clear();
  }
}

/** Inside `whileStill`, it is computed once for each key. It must not give `undefined`. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!isStill) return compute(key);
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      if (known.size === 0) memories.push(known);
      known.set(key, value);
    }
    return value;
  };
}
