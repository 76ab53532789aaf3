import { getBorderCharacters, table } from 'table';
import type { Cell, Table } from './page/model';
import { cellText, counted } from './page/figures';

const ROWS_SHOWN = 100;
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out the characters that would move a terminal's cursor, change its state or reorder a line. */
export function terminalText(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function terminalTable({ title, columns, rows }: Table): string {
  const line = (cells: readonly Cell[]): string[] =>
    columns.map((column, index) => terminalText(cellText(cells[index] ?? null, column)));
  const text = table([columns.map(({ title }) => title), ...rows.slice(0, ROWS_SHOWN).map(line)], {
    border: getBorderCharacters('void'),
    columnDefault: { paddingLeft: 0, paddingRight: 2 },
    columns: columns.map(({ figure }) => ({ alignment: figure ? 'right' : 'left' })),
    drawHorizontalLine: () => false,
  });
  const hidden = rows.length - ROWS_SHOWN;
  const more = hidden > 0 ? `… and ${counted(hidden, 'more row')}; --json has them all` : '';
  return `${terminalText(title)}\n${text.replace(/ +$/gm, '').replace(/^(?=.)/gm, '  ')}${more}`.trimEnd();
}

/** Tables and lists of lines, with a blank line between them. An empty one is left out. */
export function terminalReport(parts: readonly (Table | readonly string[])[]): string {
  return parts
    .filter((part) => ('rows' in part ? part.rows : part).length > 0)
    .map((part) => ('rows' in part ? terminalTable(part) : part.map(terminalText).join('\n')))
    .join('\n\n');
}

/** JSON that is safe to show on a terminal too: what JSON leaves raw is written as its escape. */
export function terminalJson(value: unknown): string {
  return JSON.stringify(value, null, 2).split('\n').map(terminalText).join('\n');
}
