import { cellText, figureText } from '../figures';
import type { Block, Cell, Column, Table } from '../model';
import { card, element } from './element';

const PAGE_ROWS = 15;

type DrawBlocks = (blocks: readonly Block[]) => HTMLElement[];

const collator = new Intl.Collator('en', { numeric: true });

/** Only one page of rows, and one row's details, are ever in the document. */
class TableView {
  readonly root: HTMLElement;
  private readonly body = element('tbody');
  private readonly details = element('div', { className: 'details' });
  private readonly position = element('span', { ariaLive: 'polite' });
  private readonly search = element('input', { type: 'search', placeholder: 'Filter', ariaLabel: 'Filter rows' });
  private readonly previous = element('button', { ariaLabel: 'Previous rows' }, '‹');
  private readonly next = element('button', { ariaLabel: 'Next rows' }, '›');
  private readonly headers: HTMLElement[];
  /** Row numbers, as sorted. */
  private readonly order: number[];
  private chosen = 0;

  constructor(
    private readonly table: Table,
    private readonly drawBlocks: DrawBlocks,
  ) {
    this.order = table.rows.map((_, row) => row);
    this.headers = table.columns.map((column, index) => {
      const button = element('button', { onclick: () => this.sortBy(index) }, column.title);
      return element('th', { scope: 'col', className: column.figure ? 'figure' : '' }, button);
    });
    this.search.oninput = () => this.showFrom(0);
    const tools = table.rows.length > PAGE_ROWS ? [this.search, this.position, this.previous, this.next] : [];
    const grid = element('table', {}, element('thead', {}, element('tr', {}, ...this.headers)), this.body);
    this.root = card(table.title, tools, element('div', { className: 'scroll' }, grid));
    if (table.details) this.root = element('div', { className: 'details' }, this.root, this.details);
    this.showFrom(0);
    this.showDetails();
  }

  private showFrom(first: number): void {
    const wanted = this.search.value.trim().toLowerCase();
    const rows = this.order.filter((row) => this.table.rows[row]!.join(' ').toLowerCase().includes(wanted));
    const end = Math.min(rows.length, first + PAGE_ROWS);
    this.body.replaceChildren(...rows.slice(first, end).map((row) => this.drawRow(row)));
    const [from, to, total] = [first + 1, end, rows.length].map((count) => figureText(count, 'exact'));
    this.position.textContent = rows.length === 0 ? 'No match' : `${from}–${to} of ${total}`;
    Object.assign(this.previous, { disabled: first === 0, onclick: () => this.showFrom(first - PAGE_ROWS) });
    Object.assign(this.next, { disabled: end === rows.length, onclick: () => this.showFrom(end) });
  }

  private drawRow(row: number): HTMLElement {
    const { columns, rows, details } = this.table;
    const line = element('tr', {}, ...columns.map((column, index) => drawCell(rows[row]![index] ?? null, column)));
    if (!details) return line;
    const choose = (): void => {
      this.body.querySelector('[aria-current=true]')?.setAttribute('aria-current', 'false');
      line.ariaCurrent = 'true';
      this.chosen = row;
      this.showDetails();
    };
    line.onclick = choose;
    line.onkeydown = ({ key }) => {
      if (key === 'Enter') choose();
    };
    return Object.assign(line, { tabIndex: 0, ariaCurrent: String(row === this.chosen) });
  }

  private showDetails(): void {
    this.details.replaceChildren(...this.drawBlocks(this.table.details?.[this.chosen] ?? []));
  }

  private sortBy(index: number): void {
    const { columns, rows } = this.table;
    const direction = this.headers[index]!.ariaSort === 'ascending' ? -1 : 1;
    for (const header of this.headers) header.ariaSort = null;
    this.headers[index]!.ariaSort = direction > 0 ? 'ascending' : 'descending';
    this.order.sort((a, b) => {
      const [left = null, right = null] = [rows[a]![index], rows[b]![index]];
      if (left === null || right === null) return Number(left === null) - Number(right === null);
      const isFigure = columns[index]!.figure !== undefined;
      return direction * (isFigure ? Number(left) - Number(right) : collator.compare(String(left), String(right)));
    });
    this.showFrom(0);
  }
}

function drawCell(value: Cell, column: Column): HTMLElement {
  const text = cellText(value, column);
  const tone = column.tones && Object.hasOwn(column.tones, text) && column.tones[text];
  const content = tone ? element('span', { className: `badge ${tone}` }, text) : text;
  return element('td', { className: column.figure ? 'figure' : text.length > 40 ? 'prose' : '' }, content);
}

export function drawTable(table: Table, drawBlocks: DrawBlocks): HTMLElement {
  return new TableView(table, drawBlocks).root;
}
