import type { Instrument, Micros } from '@tranche/contracts';
import type { Traded } from './definition';
import type { Scales } from './inputs';
import type { Minutes } from './minutes';

/** One minute of one instrument, until its bar is out. */
export interface Window extends Traded {
  readonly end: Micros;
  /** By factor; null for one that has thrown in this minute. */
  readonly states: unknown[];
}

/** What changes with every row. Figures of the two feeds are indexed by `EventKind`. */
export interface Progress {
  /** Earliest first. There are several while one feed is ahead of the other. */
  readonly windows: Window[];
  /** The minute ends that the instrument's own rows have passed. */
  readonly passed: [trades: Micros, snapshots: Micros];
  /** The end of the latest minute whose last snapshot has come. */
  lastSnapshotOf: Micros;
}

/** What changes with every bar. */
export interface Past {
  /** The end of the last bar, and its day. */
  end: Micros;
  day: number;
  /** The end of the bar that is owed even if no row comes. */
  nextEnd: Micros;
  /** By factor. */
  readonly memories: unknown[];
}

/** One instrument's place in the pipeline. */
export class Series implements Scales {
  readonly priceScale: number;
  readonly quantityScale: number;
  progress: Progress = { windows: [], passed: [0, 0], lastSnapshotOf: 0 };
  /** The windows that the feeds are in, which spare most rows the way through `progress`. */
  tradeWindow: Window | undefined;
  snapshotWindow: Window | undefined;
  /** Set when `progress` or `past` changes, and cleared by whoever stores them. */
  hasMoved = false;
  hasClosed = false;

  constructor(
    readonly index: number,
    readonly instrument: Pick<Instrument, 'venue' | 'symbol' | 'priceDecimals' | 'quantityDecimals'>,
    readonly minutes: Minutes,
    public past: Past,
  ) {
    this.priceScale = Number(`1e${instrument.priceDecimals}`);
    this.quantityScale = Number(`1e${instrument.quantityDecimals}`);
  }

  /** The end of its next bar. Empty minutes are not filled beyond `lastEnd`. */
  nextEnd(lastEnd: Micros): Micros {
    const { windows } = this.progress;
    const { nextEnd } = this.past;
    return Math.min(windows.length > 0 ? windows[0]!.end : Infinity, nextEnd <= lastEnd ? nextEnd : Infinity);
  }
}
