// The threaded build listens on `self` as it is imported, and a worker of Node has none.

if (!("self" in globalThis)) Object.assign(globalThis, { self: globalThis, addEventListener() {} });

export {};
