const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["build*/", ".cache/", "examples/node/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    // Embedded in pages one after another, so they are scripts and share their globals.
    files: ["render/assets/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  { files: ["serve/node/assets/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["eslint.config.js", "editors/**/*.js", "tests/**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
];
