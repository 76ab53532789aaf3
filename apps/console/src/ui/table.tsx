import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect, useId, useRef, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { useColumnWidths } from './column-widths';
import { ROW_MOVES, useKeys } from './keys';

const ROW_HEIGHT = 28;

export interface Column<Row> {
  readonly title: string;
  /** The least width in pixels. What room is left is shared out by `grow`. */
  readonly width: number;
  readonly grow?: number;
  readonly isFigure?: boolean;
  readonly cell: (row: Row) => ReactNode;
  /** For a figure whose cell is not plain text. */
  readonly textOf?: (row: Row) => string;
  readonly sortBy?: (row: Row) => string | number;
  readonly hint?: string;
}

export interface Sort {
  readonly title: string;
  readonly isDescending: boolean;
}

export interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row, index: number) => string;
  readonly empty: ReactNode;
  /** The key of the row that the keyboard is on. */
  readonly cursor?: string;
  readonly onCursor?: (row: Row) => void;
  /** On a click, and on Enter. */
  readonly onOpen?: (row: Row) => void;
  /** On a double click, and on Enter. */
  readonly onEdit?: (row: Row) => void;
  readonly selected?: ReadonlySet<string>;
  readonly sort?: Sort;
  readonly onSort?: (sort: Sort) => void;
  /** Takes the keyboard when it appears. */
  readonly isMain?: boolean;
}

const Cells = memo(<Row,>({ row, columns }: { row: Row; columns: readonly Column<Row>[] }): ReactNode =>
  columns.map(({ title, isFigure, cell }) => {
    const content = cell(row);
    const tip = typeof content === 'string' && content.length > 12 ? content : undefined;
    return (
      <div key={title} role="gridcell" className={isFigure ? 'figure' : undefined} title={tip}>
        {content}
      </div>
    );
  }),
) as <Row>(props: { row: Row; columns: readonly Column<Row>[] }) => ReactNode;

function Header<Row>({ columns, sort, onSort }: TableProps<Row>): ReactNode {
  return (
    <div role="row" className="head" aria-rowindex={1}>
      {columns.map(({ title, isFigure, sortBy, hint }) => {
        const order = sort?.title === title ? (sort.isDescending ? 'descending' : 'ascending') : undefined;
        const resort = (): void => onSort?.({ title, isDescending: order === 'ascending' });
        return (
          <div
            key={title}
            role="columnheader"
            aria-sort={order}
            title={hint}
            className={isFigure ? 'figure' : undefined}
          >
            {sortBy ? <button onClick={resort}>{title}</button> : title}
          </div>
        );
      })}
    </div>
  );
}

function gridStyle<Row>(columns: readonly Column<Row>[], widths: readonly number[], height: number): CSSProperties {
  const tracks = columns.map(({ width, grow = 1 }, index) => `minmax(${widths[index]}px, ${width * grow}fr)`);
  return {
    '--columns': tracks.join(' '),
    minWidth: widths.reduce((sum, width) => sum + width),
    height,
  } as CSSProperties;
}

/** Draws only the rows that are in view. */
export function Table<Row>(props: TableProps<Row>): ReactNode {
  const { label, columns, rows, keyOf, empty, cursor, onCursor, onOpen, onEdit, selected, isMain } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  const cursorIndex = (): number => rows.findIndex((row, index) => keyOf(row, index) === cursor);
  useEffect(() => void (isMain && scroller.current!.focus()), [isMain]);
  const focus = isMain && ((): void => scroller.current!.focus());
  useKeys({ j: focus, k: focus });
  useEffect(() => void (cursorIndex() >= 0 && list.scrollToIndex(cursorIndex())), [cursor]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey || !onCursor) return;
    const move = ROW_MOVES.get(event.key);
    const row = rows[move ? Math.max(0, Math.min(rows.length - 1, cursorIndex() + move)) : cursorIndex()];
    if (!row || (!move && event.key !== 'Enter')) return;
    event.preventDefault();
    (move ? onCursor : (onOpen ?? onEdit))?.(row);
  }

  const items = list.getVirtualItems();
  const widths = useColumnWidths(
    columns,
    items.map(({ index }) => rows[index]!),
  );
  const style = gridStyle(columns, widths, list.getTotalSize());
  const aria = { 'aria-label': label, 'aria-rowcount': rows.length + 1, 'aria-activedescendant': cursor && cursorId };
  return (
    <div ref={scroller} className="table" role="grid" tabIndex={0} onKeyDown={onKeyDown} {...aria}>
      <div role="rowgroup" style={style} className={onCursor ? 'pickable' : undefined}>
        <Header {...props} />
        {items.map(({ index, start }) => {
          const row = rows[index]!;
          const key = keyOf(row, index);
          return (
            <div
              key={key}
              role="row"
              id={key === cursor ? cursorId : undefined}
              className={key === cursor ? 'cursor' : undefined}
              aria-rowindex={index + 2}
              aria-selected={selected?.has(key)}
              style={{ top: start }}
              onClick={() => [onCursor, onOpen].forEach((act) => act?.(row))}
              onDoubleClick={() => onEdit?.(row)}
            >
              <Cells row={row} columns={columns} />
            </div>
          );
        })}
      </div>
      {rows.length === 0 && empty}
    </div>
  );
}

export const byPlace = (_row: unknown, index: number): string => String(index);

export function textColumn<Row>(
  title: string,
  width: number,
  cell: Column<Row>['cell'],
  more?: Partial<Column<Row>>,
): Column<Row> {
  return { title, width, cell, ...more };
}

export const figureColumn: typeof textColumn = (title, width, cell, more) =>
  textColumn(title, width, cell, { isFigure: true, ...more });
