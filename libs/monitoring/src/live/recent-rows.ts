import type { Reply } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';

export type Rows = ReadonlyMap<string, unknown>;

export function rowsUnder<Row>(rows: Rows, prefix: string): [name: string, row: Row][] {
  return [...rows].flatMap(([key, row]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), row as Row]] : []));
}

/** A queue in an actor's rows, which lets go of the oldest as long as it still holds `capacity`. */
export class RecentRows<Row> {
  readonly rows: Map<number, Row>;
  private first: number;
  private size = 0;

  constructor(
    private readonly prefix: string,
    private readonly capacity: number,
    private readonly sizeOf: (row: Row) => number,
    stored: Rows,
  ) {
    const numbered = rowsUnder<Row>(stored, prefix).map(([name, row]) => [Number(name), row] as const);
    this.rows = new Map(numbered.sort(([a], [b]) => a - b));
    this.first = numbered[0]?.[0] ?? 0;
    for (const row of this.rows.values()) this.size += sizeOf(row);
  }

  /** Gives the rows that it let go of. */
  add(row: Row, step: Step): Row[] {
    const number = this.first + this.rows.size;
    this.rows.set(number, row);
    this.size += this.sizeOf(row);
    step.put(`${this.prefix}${number}`, row);
    const dropped: Row[] = [];
    for (let oldest; this.size - this.sizeOf((oldest = this.rows.get(this.first)!)) >= this.capacity;) {
      this.size -= this.sizeOf(oldest);
      step.remove(`${this.prefix}${this.first}`);
      this.rows.delete(this.first++);
      dropped.push(oldest);
    }
    return dropped;
  }
}

const REQUESTS_REMEMBERED = 10_000;

/** Makes a retry safe: a request with an id that has been seen gets the same reply, and does nothing more. */
export class RecentRequests {
  private readonly queue: RecentRows<readonly [id: string, reply: Reply<object>]>;
  private readonly replies: Map<string, Reply<object>>;

  constructor(stored: Rows) {
    this.queue = new RecentRows('request/', REQUESTS_REMEMBERED, () => 1, stored);
    this.replies = new Map(this.queue.rows.values());
  }

  once({ type, requestId }: { type: string; requestId?: string }, step: Step, run: () => Reply<object>): void {
    const id = `${type} ${requestId}`;
    const known = requestId === undefined ? undefined : this.replies.get(id);
    const reply = known ?? run();
    step.reply(reply);
    if (known || requestId === undefined) return;
    this.replies.set(id, reply);
    for (const [oldest] of this.queue.add([id, reply], step)) this.replies.delete(oldest);
  }
}
