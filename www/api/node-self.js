// The threaded build listens on `self` as it is imported, and a worker of Node has none.

Object.assign(globalThis, "self" in globalThis ? {} : { self: new EventTarget() });

export {};
