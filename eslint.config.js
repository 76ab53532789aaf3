import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import typescript from 'typescript-eslint';

const layers = ['app', 'io', 'assembly', 'actors', 'base'].map((layer) => `layer:${layer}`);
const pureProjects = 'contracts,runtime,orders,risk,market,matching,broker,factors,signals,monitoring,engine';
const actorProjects = 'orders,risk,market,matching,broker,factors,signals,monitoring';
const tests = ['**/*.test.ts', 'test/**'];
const fromStep = 'Actors are deterministic: take time from the step and randomness from a seed in the state.';

const noAmbientInput = [
  { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: fromStep },
  { selector: 'CallExpression[callee.name="Date"]', message: fromStep },
  { selector: 'MemberExpression[object.name="Date"][property.name="now"]', message: fromStep },
  { selector: 'MemberExpression[property.name="random"][object.name=/^(Math|Decimal)$/]', message: fromStep },
];

export default typescript.config(
  { ignores: ['dist', '.nx', '.peers', 'out'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    plugins: { '@nx': nx },
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['{apps,libs}/**/*.{ts,tsx}'],
    ignores: tests,
    languageOptions: { parserOptions: { project: './tsconfig.json' } },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        {
          checkDynamicDependenciesExceptions: ['@tranche/.*'],
          allow: ['../../../package.json'],
          depConstraints: layers.map((sourceTag, index) => ({
            sourceTag,
            onlyDependOnLibsWithTags: layers.slice(index),
          })),
        },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      'max-lines-per-function': ['error', { max: 70, skipComments: true, skipBlankLines: true }],
    },
  },
  {
    files: [`libs/{${pureProjects}}/**/*.ts`],
    ignores: tests,
    rules: {
      'no-restricted-globals': [
        'error',
        ...['process', 'performance', 'fetch', 'crypto', 'console', 'setTimeout', 'setInterval'].map((name) => ({
          name,
          message: fromStep,
        })),
      ],
      'no-restricted-imports': [
        'error',
        {
          patterns: [{ regex: '^(?!\\.|@tranche/|(xstate|zod|decimal\\.js|tinyqueue)(/|$))', message: 'No I/O here.' }],
        },
      ],
      'no-restricted-syntax': ['error', ...noAmbientInput],
    },
  },
  {
    files: [`libs/{${actorProjects}}/**/*.ts`],
    ignores: tests,
    rules: {
      'no-restricted-syntax': [
        'error',
        ...noAmbientInput,
        {
          selector: ':function[async=true], Identifier[name=/^(Promise|setImmediate|queueMicrotask)$/]',
          message: 'A step is synchronous.',
        },
      ],
    },
  },
);
