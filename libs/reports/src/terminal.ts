import { getBorderCharacters, table } from 'table';
import type { Cell, Table } from './page/model';
import { cellText, counted } from './page/figures';
import { terminalText } from './terminal-text';

export { figureText } from './page/figures';
export { tableOf } from './page/table-of';
export { terminalJson, terminalText } from './terminal-text';

const ROWS_SHOWN = 100;

export function terminalTable({ columns, rows }: Pick<Table, 'columns' | 'rows'>): string {
  const line = (cells: readonly Cell[]): string[] =>
    columns.map((column, index) => terminalText(cellText(cells[index] ?? null, column)));
  const text = table([columns.map(({ title }) => title), ...rows.map(line)], {
    border: getBorderCharacters('void'),
    columnDefault: { paddingLeft: 0, paddingRight: 2 },
    columns: columns.map(({ figure }) => ({ alignment: figure ? 'right' : 'left' })),
    drawHorizontalLine: () => false,
  });
  return text.replace(/ +$/gm, '').trimEnd();
}

/** Names beside their values. One without a value is left out. */
export function terminalFacts(facts: readonly (readonly [name: string, value: string | undefined])[]): string {
  const shown = facts.filter(([, value]) => value);
  const width = Math.max(...shown.map(([name]) => name.length));
  return shown.map(([name, value]) => terminalText(`${name.padEnd(width)}  ${value}`)).join('\n');
}

function titledTable({ title, columns, rows }: Table): string {
  const text = terminalTable({ columns, rows: rows.slice(0, ROWS_SHOWN) });
  const hidden = rows.length - ROWS_SHOWN;
  const more = hidden > 0 ? `… and ${counted(hidden, 'more row')}; --json has them all` : '';
  return `${terminalText(title)}\n${text.replace(/^(?=.)/gm, '  ')}\n${more}`.trimEnd();
}

/** Tables and lists of lines, with a blank line between them. An empty one is left out. */
export function terminalReport(parts: readonly (Table | readonly string[])[]): string {
  return parts
    .filter((part) => ('rows' in part ? part.rows : part).length > 0)
    .map((part) => ('rows' in part ? titledTable(part) : part.map(terminalText).join('\n')))
    .join('\n\n');
}
