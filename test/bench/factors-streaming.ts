import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { EventField, EventKind, MINUTE, type Tape } from '@tranche/contracts';
import type { SyntheticMarket } from '@tranche/datafiles';
import { factorsOf, Pipeline } from '@tranche/factors';
import { marketOf, settings } from './factors-input';
import { median, type Measurement, type Workload } from './measurement';
import { deephavenBeside, type Schedule, type Stream } from './peers/deephaven';

const SYMBOL_COUNTS = [100, 200, 500, 1_000, 5_000];
const TRADES_FOR_EACH_SNAPSHOT = 5;
const TIMED_MINUTES = 12;
/** For both sides: each compiles its engine during the first input, and parts of it anew for each later one. */
const [FIRST_WARM_UP_ROWS, WARM_UP_ROWS] = [4_000_000, 1_000_000];

/** One minute of events, with each round of trades repeated. It is played again and again, a minute later each time. */
function minuteOf(market: SyntheticMarket, kinds: readonly number[]): { tape: Tape; rows: number } {
  const events: Tape[] = [];
  for (const tape of market.tapes()) {
    for (let at = 0; at < tape.length; at += tape[at]!) events.push(tape.subarray(at, at + tape[at]!));
  }
  const kindOf = (event: Tape) => event[EventField.kind]!;
  const wanted = events.filter((event) => kinds.includes(kindOf(event)));
  const trades = wanted.filter((event) => kindOf(event) === EventKind.trade);
  const all = wanted.concat(...Array.from({ length: TRADES_FOR_EACH_SNAPSHOT - 1 }, () => trades));
  all.sort((a, b) => a[EventField.time]! - b[EventField.time]!);
  const tape = new Float64Array(all.reduce((cells, event) => cells + event.length, 0));
  all.reduce((at, event) => (tape.set(event, at), at + event.length), 0);
  return { tape, rows: all.length };
}

/** Plays the schedule, and then `heapMinutes` more to see whether the heap grows. */
function play({ instruments, tape, rows, schedule }: Omit<Stream, 'ours'>, heapMinutes: number) {
  let [bars, minutes] = [0, 0];
  const factors = factorsOf(settings, []);
  const pipeline = new Pipeline({ instruments, settings, factors, onBar: () => bars++, onFailure() {} });
  function playMinute() {
    const start = performance.now();
    pipeline.takeTape(tape);
    const lastRowAt = performance.now();
    // The worst case: every symbol's window is still open, and all close at once.
    pipeline.passTime(pipeline.deadline);
    const end = performance.now();
    if (bars !== ++minutes * instruments.length) throw new Error(`${bars} bars after ${minutes} minutes`);
    for (let at = 0; at < tape.length; at += tape[at]!) tape[at + EventField.time]! += MINUTE;
    return { minuteMs: end - start, closeMs: end - lastRowAt };
  }
  const playFor = (length: number) => Array.from({ length }, playMinute);
  playFor(schedule.warmUpMinutes);
  const timed = playFor(schedule.timedMinutes);
  const heapBefore = liveHeap();
  playFor(heapMinutes);
  return {
    perSecond: (1_000 * rows) / median(timed.map(({ minuteMs }) => minuteMs)),
    closeMs: median(timed.map(({ closeMs }) => closeMs)),
    growth: liveHeap() - heapBefore,
  };
}

function liveHeap(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

export async function streaming({ seed, scale, directory }: Workload): Promise<Measurement[]> {
  const streams: Stream[] = [];
  const heapMinutes = TIMED_MINUTES * scale;
  const ours = SYMBOL_COUNTS.flatMap((count) => {
    const market = marketOf(seed, count, 1);
    const size = `${count} × ${TIMED_MINUTES} min`;
    const measure = (name: string, kinds: number[]) => {
      const minute = minuteOf(market, kinds);
      const warmUpMinutes = Math.ceil((streams.length === 0 ? FIRST_WARM_UP_ROWS : WARM_UP_ROWS) / minute.rows);
      const schedule: Schedule = { warmUpMinutes, timedMinutes: TIMED_MINUTES };
      const input = { ...minute, instruments: market.instruments, schedule };
      const played = play(input, heapMinutes);
      const rate = { name, size, value: played.perSecond, unit: 'rows/s' };
      streams.push({ ...input, ours: rate });
      return { ...played, rate };
    };
    const mixed = measure('trades and ten-level snapshots, 5 to 1', [EventKind.trade, EventKind.book]);
    const trades = measure('trades', [EventKind.trade]);
    return [
      mixed.rate,
      trades.rate,
      { name: "from a minute's closing to its last bar", size, value: mixed.closeMs, unit: 'ms' },
      { name: 'heap growth after that', size: `${count} × ${heapMinutes} min`, value: mixed.growth, unit: 'MiB' },
    ];
  });
  return [...ours, ...(await deephavenBeside(streams, settings, directory))];
}
