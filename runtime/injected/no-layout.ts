// Runs at the start of every document in Lightpanda, whose boxes are made up and which animates nothing.

Object.assign(globalThis, { hagHasNoLayout: true });
Object.assign(Document.prototype, { getAnimations: () => [] });

export {};
