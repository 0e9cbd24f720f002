// npm run build: writes the static site to dist/.

import { main } from "./lib/shell.js";
import { buildSite } from "./lib/site.js";

await main(async () => {
  await buildSite();
  console.error("The site is in dist/.");
});
