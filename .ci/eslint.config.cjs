const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { sourceType: "commonjs", ecmaVersion: 2022, globals: globals.node } }];
