import TinyQueue from 'tinyqueue';
import { EventField, type Micros, type Tape } from '@tranche/contracts';
import { freshCells, type Spool } from './spool';

/** One file's trades or books: a stretch of a spool, in time order. */
export interface Run {
  readonly spool: Spool;
  readonly start: number;
  readonly end: number;
  readonly firstTime: Micros;
  /** For each instrument's number in the spool, its index on the tapes. */
  readonly instruments: readonly number[];
}

const TAPE_CELLS = 2 ** 17;
/** Holds the largest book. */
const LEAST_WINDOW_CELLS = 2 ** 12;
const ALL_WINDOWS_CELLS = 2 ** 22;
const LONG_COPY_CELLS = 32;

/** A window of whole events on a run, with the next one already being read. */
class Cursor {
  cells: Float64Array = freshCells(0);
  at = 0;
  time: Micros;
  private position: number;
  private ahead: Promise<Float64Array> | undefined;
  /** Two buffers take turns: one is being merged while the other is filled. */
  private buffers: Float64Array[] = [];

  constructor(
    private readonly run: Run,
    readonly rank: number,
    private readonly windowCells: number,
  ) {
    this.time = run.firstTime;
    this.position = run.start;
  }

  /** Moves to the next window; false at the end of the run. */
  async advance(): Promise<boolean> {
    if (this.position === this.run.end) {
      this.cells = freshCells(0);
      this.buffers = [];
      return false;
    }
    const cells = await (this.ahead ?? this.read());
    const { instruments } = this.run;
    let end = 0;
    while (end < cells.length && end + cells[end + EventField.size]! <= cells.length) {
      cells[end + EventField.instrument] = instruments[cells[end + EventField.instrument]! | 0]!;
      end += cells[end + EventField.size]! | 0;
    }
    this.position += end;
    this.ahead = this.position < this.run.end ? this.read() : undefined;
    // A reader that stops early never asks for it.
    this.ahead?.catch(() => undefined);
    this.cells = cells.subarray(0, end);
    this.at = 0;
    this.time = cells[EventField.time]!;
    return true;
  }

  private read(): Promise<Float64Array> {
    const count = Math.min(this.windowCells, this.run.end - this.position);
    const buffer = this.buffers.length < 2 ? freshCells(count) : this.buffers.shift()!;
    this.buffers.push(buffer);
    return this.run.spool.read(this.position, buffer.subarray(0, count));
  }
}

const compare = (one: Cursor, other: Cursor): number => one.time - other.time || one.rank - other.rank;

class Merger {
  tape = freshCells(TAPE_CELLS);
  used = 0;
  current: Cursor | undefined;
  readonly waiting: TinyQueue<Cursor>;

  constructor(cursors: Cursor[]) {
    this.waiting = new TinyQueue(cursors, compare);
    this.current = this.waiting.pop();
  }

  /** Copies events until the current window is used up, or (true) the tape is full. */
  fill(): boolean {
    const { tape, waiting } = this;
    for (let cursor = this.current!; ;) {
      const rival = waiting.peek();
      // Times are whole numbers, so half a microsecond settles a tie.
      const before = rival ? rival.time + (cursor.rank < rival.rank ? 0.5 : -0.5) : Infinity;
      const { cells, at } = cursor;
      const last = at + TAPE_CELLS - this.used;
      let end = at;
      while (end < cells.length && cells[end + EventField.time]! < before && end + cells[end]! <= last)
        end += cells[end]! | 0;
      if (end - at > LONG_COPY_CELLS) tape.set(cells.subarray(at, end), this.used);
      else for (let from = at, to = this.used; from < end;) tape[to++] = cells[from++]!;
      this.used += end - at;
      cursor.at = end;
      if (end === cells.length) return false;
      cursor.time = cells[end + EventField.time]!;
      if (cursor.time < before) return true;
      waiting.push(cursor);
      cursor = this.current = waiting.pop()!;
    }
  }

  takeTape(): Tape {
    const tape = this.tape.subarray(0, this.used);
    this.tape = freshCells(TAPE_CELLS);
    this.used = 0;
    return tape;
  }
}

/** Merges runs by time. At equal times, the run that is earlier in the list goes first. */
export async function* mergeRuns(runs: readonly Run[]): AsyncGenerator<Tape> {
  const windowCells = Math.max(LEAST_WINDOW_CELLS, Math.min(TAPE_CELLS, Math.floor(ALL_WINDOWS_CELLS / runs.length)));
  const cursors = runs.map((run, rank) => new Cursor(run, rank, windowCells));
  const merger = new Merger(cursors);
  while (merger.current) {
    if (merger.fill()) yield merger.takeTape();
    else if (!(await merger.current.advance())) merger.current = merger.waiting.pop();
  }
  if (merger.used > 0) yield merger.takeTape();
}
