// What differs between Node and a browser.

/** The release of Node, as a number; NaN in a browser, even one that has Node inside. */
export const NODE =
  "location" in globalThis ? NaN : parseInt(Reflect.get(globalThis, "process")?.versions?.node);
export const IN_NODE = NODE > 0;

/**
 * The comments keep bundlers for browsers from following it.
 * @param {string} name
 */
export const fromNode = (name) =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);
