import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  BookField,
  EventField,
  EventKind,
  InputError,
  messageOf,
  toIso,
  TradeField,
  unscale,
  type Instrument,
  type Micros,
  type Tape,
} from '@tranche/contracts';
import { GrowingTable, type Row } from './growing-table';

const NAMES = { books: 'books.csv.gz', trades: 'trades.csv.gz', gaps: 'gaps.csv', scenario: 'scenario.json' };
const HEAD = ['time', 'venue', 'symbol'];

/** A live feed saved in Tranche's own layout, with a scenario that backtests on it. */
export class Recording {
  readonly paths: readonly string[];
  private readonly tables: Record<'books' | 'trades' | 'gaps', GrowingTable>;
  private lastTime: Micros = 0;

  static checkFolder(folder: string): void {
    const taken = Object.values(NAMES).find((name) => existsSync(join(folder, name)));
    if (taken)
      throw new InputError(`${join(folder, taken)} exists, and a recording replaces nothing: choose another --out`);
  }

  constructor(
    private readonly folder: string,
    private readonly instruments: readonly Instrument[],
    private readonly depth: number,
    settings: object,
  ) {
    const levels = Array.from({ length: depth }, (_, level) =>
      ['bidPrice', 'bidQty', 'askPrice', 'askQty'].map((field) => `${field}${level + 1}`),
    );
    const scenario = { instruments, data: [{ path: NAMES.books }, { path: NAMES.trades }], ...settings };
    this.paths = Object.values(NAMES).map((name) => join(folder, name));
    this.tables = this.writing(() => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, NAMES.scenario), `${JSON.stringify(scenario, null, 2)}\n`, {
        flag: 'wx',
        flush: true,
      });
      return {
        books: new GrowingTable(join(folder, NAMES.books), [...HEAD, ...levels.flat()]),
        trades: new GrowingTable(join(folder, NAMES.trades), [...HEAD, 'price', 'quantity', 'side']),
        gaps: new GrowingTable(join(folder, NAMES.gaps), [...HEAD, 'reason']),
      };
    });
  }

  get counts(): Record<'books' | 'trades' | 'gaps', number> {
    const { books, trades, gaps } = this.tables;
    return { books: books.count, trades: trades.count, gaps: gaps.count };
  }

  add(tape: Tape): void {
    for (let at = 0; at < tape.length; at += tape[at]!) {
      const instrument = this.instruments[tape[at + EventField.instrument]!]!;
      this.lastTime = tape[at + EventField.time]!;
      const head = this.headOf(instrument);
      const pair = (cell: number): Row => [
        unscale(tape[cell]!, instrument.priceDecimals).toFixed(),
        unscale(tape[cell + 1]!, instrument.quantityDecimals).toFixed(),
      ];
      if (tape[at + EventField.kind] === EventKind.book)
        this.tables.books.add([...head, ...this.levels(tape, at, pair)]);
      else {
        const side = ['sell', '', 'buy'][tape[at + TradeField.side]! + 1]!;
        this.tables.trades.add([...head, ...pair(at + TradeField.price), side]);
      }
    }
  }

  /** Explains the empty book that has just been added. */
  addGap(instrument: number, reason: string): void {
    // The reason may quote the exchange, and must not become a spreadsheet's formula.
    this.tables.gaps.add([...this.headOf(this.instruments[instrument]!), reason.replace(/^[\s=+@-]+/, '')]);
  }

  flush(): void {
    this.writing(() => Object.values(this.tables).forEach((table) => table.flush()));
  }

  close(): void {
    this.writing(() => Object.values(this.tables).forEach((table) => table.close()));
  }

  private headOf({ venue, symbol }: Instrument): Row {
    return [toIso(this.lastTime), venue, symbol];
  }

  private levels(tape: Tape, at: number, pair: (cell: number) => Row): Row {
    const bids = tape[at + BookField.bidCount]!;
    const asks = tape[at + BookField.askCount]!;
    const cells: string[] = [];
    for (let level = 0; level < this.depth; level++) {
      const cell = at + BookField.levels + 2 * level;
      cells.push(...(level < bids ? pair(cell) : ['', '']), ...(level < asks ? pair(cell + 2 * bids) : ['', '']));
    }
    return cells;
  }

  private writing<Result>(write: () => Result): Result {
    try {
      return write();
    } catch (error) {
      throw new InputError(`cannot write to ${this.folder}: ${messageOf(error)}`);
    }
  }
}
