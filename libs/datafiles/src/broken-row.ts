import { InputError } from '@tranche/contracts';
import { findRow } from './csv-records';
import type { DataFile } from './data-file';
import type { Field } from './source';
import { columnName, readParquetRows } from './table';

/** Thrown while a batch is read, by code that knows the fault but not the place in the file. */
export class BrokenCell extends Error {
  /** Its index in the batch. */
  row = 0;

  constructor(
    readonly field: Field | undefined,
    readonly problem: string,
    readonly level = 0,
  ) {
    super(problem);
  }

  at(row: number): this {
    this.row = row;
    return this;
  }
}

/** Reads the row again, to show it as the user wrote it. A CSV file's rows are numbered as its lines are. */
export async function explainBrokenRow(file: DataFile, index: number, fault: BrokenCell): Promise<InputError> {
  const { table, columns } = file;
  const { line, cells } = table.csv
    ? await findRow(table, index)
    : { line: index + 1, cells: (await readParquetRows(table.path, index, 1)).sample[0] ?? [] };
  const place = `${table.path}, row ${line}`;
  if (!fault.field)
    return new InputError(`${place} has ${cells.length} cells instead of ${table.width}; ${fault.problem}`);
  const shown =
    fault.field === 'time' && columns.date ? [...columns.date, ...(columns.time ?? [])] : columns[fault.field];
  const column = shown?.[fault.field === 'time' ? shown.length - 1 : fault.level] ?? shown?.[0] ?? 0;
  const value = (fault.field === 'time' ? (shown ?? []) : [column]).map((it) => cells[it] ?? '').join(' ');
  const holds =
    file.hasLists && /^(bid|ask)/.test(fault.field)
      ? `, item ${fault.level + 1},`
      : ` is ${JSON.stringify(value.slice(0, 60))}, which`;
  return new InputError(`${place}: ${columnName(table, column)}${holds} ${fault.problem}`);
}
