import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "**/target/", ".toolchain/", "www/pkg/", "python/evotab/page/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["www/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["www/**"], languageOptions: { globals: globals.node } },
  // These also hand functions to a browser.
  {
    files: [
      "tests/**",
      "benches/lib/*.js",
      "benches/page.js",
      "scripts/lib/first-load.js",
      "scripts/record-picture.js",
    ],
    languageOptions: { globals: globals.browser },
  },
];
