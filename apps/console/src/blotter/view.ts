import type { OrderRow } from '@tranche/node/console-protocol';
import { Signal } from '../data/signal';
import type { Column, Sort } from '../ui/table';

export const isLive = ({ state }: Pick<OrderRow, 'state'>): boolean => ['Init', 'Placing', 'Pause'].includes(state);

export const GROUPS = {
  All: () => true,
  Live: isLive,
  Paused: ({ state }) => state === 'Pause',
  Done: (row) => !isLive(row),
} satisfies Record<string, (row: OrderRow) => boolean>;

export interface View {
  readonly search: string;
  readonly group: keyof typeof GROUPS;
  readonly portfolio: string;
  readonly algo: string;
  readonly side: string;
  readonly sort?: Sort;
  readonly cursor?: string;
}

/** Kept outside the blotter, so that it is as it was after a visit to an order. */
export const view = new Signal<View>({ search: '', group: 'All', portfolio: '', algo: '', side: '' });
export const selection = new Signal<ReadonlySet<string>>(new Set());

export const change = (part: Partial<View>): void => view.set({ ...view.value, ...part });

export function toggle(id: string): void {
  const ids = new Set(selection.value);
  if (!ids.delete(id)) ids.add(id);
  selection.set(ids);
}

const searchTexts = new WeakMap<OrderRow, string>();

function searchTextOf(row: OrderRow): string {
  const { id, symbol, venue, side, algo, state, portfolio, batchId, lastCommand } = row;
  if (!searchTexts.has(row))
    searchTexts.set(
      row,
      [id, symbol, venue, side, algo, state, portfolio, batchId, lastCommand.operator].join(' ').toLowerCase(),
    );
  return searchTexts.get(row)!;
}

/** Every filter but the group, whose tabs count what the others leave. */
export function matching(rows: readonly OrderRow[], { search, portfolio, algo, side }: View): readonly OrderRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter(
    (row) =>
      (!portfolio || row.portfolio === portfolio) &&
      (!algo || row.algo === algo) &&
      (!side || row.side === side) &&
      words.every((word) => searchTextOf(row).includes(word)),
  );
}

export function sorted<Row>(rows: readonly Row[], columns: readonly Column<Row>[], sort?: Sort): readonly Row[] {
  const sortBy = columns.find(({ title }) => title === sort?.title)?.sortBy;
  if (!sortBy) return rows;
  const sign = sort?.isDescending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: sortBy(row) }))
    .sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -sign : sign))
    .map(({ row }) => row);
}
