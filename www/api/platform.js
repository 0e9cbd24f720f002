// What differs between Node and a browser.

export const IN_NODE = import.meta.url.startsWith("file:");

/**
 * The comments keep bundlers for browsers from following it.
 * @param {string} name
 */
export const fromNode = (name) =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);

/**
 * @param {URL} address
 * @returns {Promise<URL | BufferSource>}
 */
export const readWasm = async (address) =>
  address.protocol === "file:" ? (await fromNode("fs/promises")).readFile(address) : address;
