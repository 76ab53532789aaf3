import type { Readable } from 'node:stream';
import { Decimal, InputError, messageOf } from '@tranche/contracts';
import { readText } from './csv-text';

const MAX_MEGABYTES = { json: 64, yaml: 8 };
const MAX_NESTING = 32;
const TOO_DEEP = `is nested more than ${MAX_NESTING} deep`;

/** Keys whose values are names, however much they look like numbers. */
const NAME_KEYS = new Set(['symbol', 'venue', 'id', 'requestId', 'portfolio', 'path']);

const survivesAsNumber = (spelling: string): boolean =>
  /^[+-]?(0|[1-9]\d*)?(\.\d*)?(e[+-]?\d+)?$/i.test(spelling) && new Decimal(spelling).eq(Number(spelling));

/** JSON.parse keeps the last of two equal keys and rounds long numbers, both in silence, so the text is checked first. */
function parseJson(text: string): unknown {
  const open: Set<string>[] = [];
  const tokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|-?\d[\d.]{15,}(?:e[+-]?\d+)?/gi;
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const exact = text.replace(tokens, (token, string: string | undefined, colon: string | undefined, offset: number) => {
    if (colon && open.at(-1)?.has(string!))
      throw new Error(`line ${lineAt(offset)} repeats the key ${string}; remove one`);
    if (colon) open.at(-1)?.add(string!);
    else if (token === '{' || token === '[') {
      if (open.push(new Set()) > MAX_NESTING) throw new Error(TOO_DEEP);
    } else if (token === '}' || token === ']') open.pop();
    else if (!string && !survivesAsNumber(token)) return `"${token}"`;
    return token;
  });
  try {
    return JSON.parse(exact);
  } catch (error) {
    const located = messageOf(error).replace(/at position (\d+).*/, (_, offset) => `on line ${lineAt(Number(offset))}`);
    throw new Error(`is not valid JSON: ${located}`);
  }
}

async function parseYaml(text: string): Promise<unknown> {
  const { isPair, isScalar, isCollection, parseDocument, visit } = (await import('yaml')).default;
  const document = parseDocument(text, { merge: true, schema: 'core' });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new Error(`is not valid YAML: ${fault.message.split('\n')[0]?.replace(/:$/, '')}`);
  const keyOf = (node: unknown): string => (isPair(node) && isScalar(node.key) ? String(node.key.value) : '');
  visit(document, (_, node, ancestors) => {
    if (isCollection(node) && ancestors.filter(isCollection).length >= MAX_NESTING) throw new Error(TOO_DEEP);
    if (!isScalar(node) || typeof node.value === 'string' || !node.source) return;
    // Under `columns`, a number is a column's position.
    const isName = NAME_KEYS.has(keyOf(ancestors.at(-1))) && keyOf(ancestors.at(-3)) !== 'columns';
    if (isName || (typeof node.value === 'number' && !survivesAsNumber(node.source))) node.value = node.source;
  });
  return document.toJS({ maxAliasCount: 10_000 });
}

/** Reads JSON, or YAML unless the name ends in `.json`. A number that a double would change is kept as text. */
export async function parseDocument(path: string, stream?: Readable): Promise<unknown> {
  const format = /\.json$/i.test(path) ? 'json' : 'yaml';
  const { text, whole } = await readText(path, MAX_MEGABYTES[format] * 2 ** 20, stream);
  if (whole && text.trim() === '') throw new InputError(`${path} is empty`);
  if (!whole)
    throw new InputError(`${path} is larger than ${MAX_MEGABYTES[format]} MB, the limit for ${format.toUpperCase()}`);
  try {
    return format === 'json' ? parseJson(text) : await parseYaml(text);
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}
