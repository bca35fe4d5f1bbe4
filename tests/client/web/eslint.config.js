// Run from the top of the tree, which the paths here start from.
import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: "A player's text is never markup: use textContent.",
}));

export default [
  { ignores: ['client/web/lib/{inline,structs}.js', 'client/web/lib/types/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['client/web/**', 'examples/phaser/**'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-restricted-properties': ['error', ...markupSinks] },
  },
  {
    files: ['client/web/{lib,model}/**'],
    rules: { 'no-restricted-globals': ['error', 'document', 'window', 'navigator', 'location'] },
  },
  { files: ['tests/client/{kits,web}/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['tests/bench/**', 'examples/*.mjs', 'tests/server/daemon/http/**'],
    languageOptions: { globals: globals.node },
  },
];
