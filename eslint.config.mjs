import js from "@eslint/js";

export default [
    {ignores: ["build*/"]},
    js.configs.recommended,
    {rules: {"eqeqeq": "error", "prefer-const": "error", "max-len": ["error", 120]}},
    // TypeScript checks their names, and knows the browser's.
    {files: ["bench/**", "cli/**", "web/**"], rules: {"no-undef": "off"}},
    {files: ["tests/**"], languageOptions: {globals: {console: "readonly", process: "readonly"}}},
];
