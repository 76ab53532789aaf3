import type { Cell, Column, Table } from './model';

export interface ColumnOf<Item> extends Column {
  cell(item: Item): Cell | undefined;
}

export function tableOf<Item>(
  title: string,
  items: readonly Item[],
  columns: readonly ColumnOf<NoInfer<Item>>[],
): Table {
  return {
    type: 'table',
    title,
    columns: columns.map(({ cell, ...column }) => column),
    rows: items.map((item) => columns.map((column) => column.cell(item) ?? null)),
  };
}
