import { messageOf, type Micros } from '@tranche/contracts';
import { columnsOf } from './catalogue';
import type { Bar, Closing, Factor, SnapshotFactor, TradeFactor, Values } from './definition';
import type { Snapshot, Trade } from './inputs';
import type { Past, Series, Window } from './series';
import { store } from './storable';

export interface Failure {
  readonly column: string;
  readonly series: Series;
  readonly time: Micros;
  readonly reason: string;
}

const barClasses = new Map<string, new (values: Float64Array) => Bar>();

/** Reads columns by name. Pipelines share the class, which keeps a factor's reads as fast as array reads. */
function barOver(values: Float64Array, columns: readonly string[]): Bar {
  const key = columns.join();
  if (!barClasses.has(key)) {
    class Columns {
      constructor(readonly $values: Float64Array) {}
    }
    columns.forEach((column, index) =>
      Object.defineProperty(Columns.prototype, column, {
        get(this: Columns) {
          return this.$values[index];
        },
      }),
    );
    barClasses.set(key, Columns as never);
  }
  return new (barClasses.get(key)!)(values);
}

const finiteOrNaN = (value: unknown): number => (Number.isFinite(value) ? (value as number) : NaN);

/** Runs the factors over windows. One that throws loses its own columns for that minute, and nothing else. */
export class BarMaker {
  readonly columns: readonly string[];
  /** The last bar made. NaN stands for null. */
  readonly values: Float64Array;
  private readonly closing: { -readonly [Key in keyof Closing<unknown, unknown>]: Closing<unknown, unknown>[Key] };
  private readonly tradesFrom: number;
  private readonly derivedFrom: number;

  /** `factors` are in the order of their stages. */
  constructor(
    private readonly factors: readonly Factor[],
    private readonly onFailure: (failure: Failure) => void,
  ) {
    this.columns = columnsOf(factors);
    this.values = new Float64Array(this.columns.length);
    this.tradesFrom = factors.findIndex(({ stage }) => stage === 'trade');
    this.derivedFrom = factors.findIndex(({ stage }) => stage === 'derived');
    this.closing = {
      bar: barOver(this.values, this.columns),
      window: undefined,
      memory: undefined,
      time: NaN,
      isAuction: false,
      isFirstOfDay: false,
      traded: { volume: 0, amount: 0, count: 0 },
    };
  }

  newPast(): Past {
    return { end: 0, day: -1, nextEnd: Infinity, memories: this.factors.map((factor) => factor.memory?.()) };
  }

  newWindow(series: Series, end: Micros): Window {
    const states = new Array<unknown>(this.derivedFrom);
    for (let index = 0; index < states.length; index++) {
      try {
        states[index] = (this.factors[index] as TradeFactor).window();
      } catch (error) {
        states[index] = this.fail(index, series, end, error);
      }
    }
    return { end, volume: 0, amount: 0, count: 0, states };
  }

  addSnapshot(series: Series, { states, end }: Window, snapshot: Snapshot): void {
    for (let index = 0; index < this.tradesFrom; index++) {
      try {
        const state = states[index];
        if (state !== null) (this.factors[index] as SnapshotFactor).update(state, snapshot);
      } catch (error) {
        states[index] = this.fail(index, series, end, error);
      }
    }
  }

  addTrade(series: Series, window: Window, trade: Trade): void {
    const { states } = window;
    window.volume += trade.quantity;
    window.amount += trade.price * trade.quantity;
    window.count++;
    for (let index = this.tradesFrom; index < this.derivedFrom; index++) {
      try {
        const state = states[index];
        if (state !== null) (this.factors[index] as TradeFactor).update(state, trade);
      } catch (error) {
        states[index] = this.fail(index, series, window.end, error);
      }
    }
  }

  /** Fills `values`, and moves the series' past on. False if a factor failed. */
  close(series: Series, window: Window): boolean {
    const { closing, factors, values } = this;
    const { past } = series;
    const { day, isAuction, nextEnd } = series.minutes.describe(window.end);
    closing.time = past.end = window.end;
    closing.isAuction = isAuction;
    closing.isFirstOfDay = day !== past.day;
    closing.traded = window;
    past.day = day;
    past.nextEnd = nextEnd;
    // A factor that reads a later column must not see the last instrument's value.
    values.fill(NaN);
    let isWhole = true;
    for (let index = 0, column = 0; index < factors.length; index++) {
      const factor = factors[index] as TradeFactor;
      const count = factor.columns.length;
      closing.window = index < this.derivedFrom ? window.states[index] : undefined;
      closing.memory = past.memories[index];
      try {
        if (closing.window === null) isWhole = false;
        else this.write(factor.close(closing), column, count);
      } catch (error) {
        this.fail(index, series, window.end, error);
        isWhole = false;
      }
      column += count;
    }
    return isWhole;
  }

  /** Fails each factor whose state has come to hold what cannot be stored, so that the others can be. */
  dropUnstorable(series: Series): void {
    const { progress, past } = series;
    this.factors.forEach((factor, index) => {
      try {
        store([past.memories[index], progress.windows.map(({ states }) => states[index])]);
      } catch (error) {
        const failed = this.fail(index, series, progress.windows[0]?.end ?? past.end, error);
        past.memories[index] = factor.memory?.();
        if (index < this.derivedFrom) for (const { states } of progress.windows) states[index] = failed;
      }
    });
  }

  private write(given: Values, column: number, count: number): void {
    const isList = Array.isArray(given);
    if (given === null) return;
    if (isList ? given.length !== count : count !== 1 || typeof given !== 'number')
      throw new Error(`close must return ${count === 1 ? 'a number or null' : `a list of ${count} values`}`);
    if (!isList) this.values[column] = finiteOrNaN(given);
    else for (let index = 0; index < count; index++) this.values[column + index] = finiteOrNaN(given[index]);
  }

  private fail(index: number, series: Series, time: Micros, error: unknown): null {
    this.onFailure({ column: this.factors[index]!.columns[0]!, series, time, reason: messageOf(error) });
    return null;
  }
}
