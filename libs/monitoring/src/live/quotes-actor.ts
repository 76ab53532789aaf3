import {
  refusal,
  SECOND,
  type AlertEvent,
  type Instrument,
  type Micros,
  type Reply,
  type Tape,
} from '@tranche/contracts';
import type { Actor, ActorKind, Step } from '@tranche/runtime';
import { changedLimits, limitsFault, loneResetFault, type PriceLimits } from '../quotes/limits';
import { QuoteBoard, quoteSettingsSchema, type LimitAlert, type QuoteSettings } from '../quotes/quote-board';
import type { Nbbo, StoredBook, SymbolBook } from '../quotes/symbol-book';
import type { TrackerState } from '../quotes/tracker';
import { abridge, QUOTES_KIND, type Page, type QuoteRow, type QuotesMessage, type TradeRow } from './messages';
import { playFeed } from './play-feed';
import { RecentRequests, rowsUnder, type Rows } from './recent-rows';

export const LIMITS_ROW = 'limits/';
const BOOK_ROW = 'book/';
/** The feed sends its books again after a restart, so only its trades need storing, and those not at every frame. */
const STORE_FEED_TRADES: Micros = 10 * SECOND;

const WORDS = { HIGH: 'is above its high limit', LOW: 'is below its low limit', NORMAL: 'is back within its limits' };

export interface TrackedNbbo extends Nbbo {
  readonly bidState: TrackerState;
  readonly askState: TrackerState;
}

export interface NbboPage {
  readonly nbbo: readonly TrackedNbbo[];
  readonly settings: QuoteSettings;
  /** Present while there are more: pass it as `after`. */
  readonly next?: string;
}

export interface LimitsPage {
  readonly limits: readonly PriceLimits[];
  readonly next?: string;
}

function pageOf<Row>(table: ReadonlyMap<string, Row>, { symbol, after, limit }: Page): [rows: Row[], next?: string] {
  const symbols = [...table.keys()].filter((it) => it > after && it === (symbol ?? it)).sort();
  return [symbols.slice(0, limit).map((it) => table.get(it)!), symbols.length > limit ? symbols[limit - 1] : undefined];
}

/** The NBBO and the limits table of a cluster. A batch's alerts are stored in one step with the states that they led to. */
class QuotesActor implements Actor<QuoteSettings, unknown, QuotesMessage, AlertEvent> {
  readonly deadline = Infinity;
  readonly finished = false;
  private readonly board: QuoteBoard;
  private readonly requests: RecentRequests;
  private readonly alerts: LimitAlert[] = [];
  private readonly changed = new Set<SymbolBook>();
  private readonly tradedOnFeed = new Set<SymbolBook>();
  private feedStoredAt: Micros = 0;

  constructor(
    private readonly instruments: readonly Instrument[],
    private settings: QuoteSettings,
    rows: Rows,
  ) {
    const under = <Row>(prefix: string): Row[] => rowsUnder<Row>(rows, prefix).map(([, row]) => row);
    const onAlert = (alert: LimitAlert): void => void this.alerts.push(alert);
    this.board = new QuoteBoard(settings, onAlert, under<StoredBook>(BOOK_ROW), under<PriceLimits>(LIMITS_ROW));
    this.requests = new RecentRequests(rows);
  }

  receive(message: QuotesMessage, step: Step): void {
    this.requests.once(message, step, () => this.run(message, step));
    for (const { time, ...details } of this.alerts.splice(0)) {
      const { symbol, tracker, state, value } = details;
      const text = `The best ${tracker} of ${symbol}, ${value}, ${WORDS[state]}`;
      step.emit({ type: 'alert', time, code: 'price_limit', message: text, details });
      this.changed.add(this.board.bookOf(symbol));
    }
    for (const book of this.changed) step.put(BOOK_ROW + book.symbol, book.stored);
    this.changed.clear();
  }

  wake(): void {}

  fail(reason: string, step: Step): void {
    step.emit({ type: 'alert', time: step.time, code: 'step_failed', message: `Quotes were not taken: ${reason}` });
  }

  private run(message: QuotesMessage, step: Step): Reply<object | LimitsPage | NbboPage> {
    switch (message.type) {
      case 'quotes':
        return { ok: true, ...this.takeQuotes(message.batch) };
      case 'trades':
        return { ok: true, ...this.takeTrades(message.batch) };
      case 'feed':
        this.takeFeed(message.batch, message.known, step.time);
        return { ok: true };
      case 'limits':
        return this.changeLimits(message, step);
      case 'settings':
        this.board.configure((this.settings = message.settings));
        step.save(this.settings);
        return { ok: true };
      case 'show-limits': {
        const [limits, next] = pageOf(this.board.limits, message);
        return { ok: true, limits, next };
      }
      case 'show-nbbo': {
        const [books, next] = pageOf(this.board.books, message);
        const nbbo = books.map((it) => ({ ...it.nbbo, bidState: it.bidTracker.state, askState: it.askTracker.state }));
        return { ok: true, nbbo, settings: this.settings, next };
      }
    }
  }

  private takeQuotes(batch: readonly QuoteRow[]): { taken: number; late: number; outsideHours: number } {
    const inHours = batch.filter(([time]) => this.board.isInHours(time));
    let late = 0;
    for (const [time, symbol, exchange, bid, bidSize, ask, askSize] of inHours) {
      const book = this.board.bookOf(symbol);
      const quote = book.quoteOf(exchange);
      if (time < quote.time) late++;
      else this.board.quoted(book, Object.assign(quote, { time, bid, bidSize, ask, askSize }));
      this.changed.add(book);
    }
    return { taken: inHours.length - late, late, outsideHours: batch.length - inHours.length };
  }

  private takeTrades(batch: readonly TradeRow[]): { taken: number; empty: number; outsideHours: number } {
    const inHours = batch.filter(([time]) => this.board.isInHours(time));
    const real = inHours.filter(([, , price, size]) => price > 0 && size > 0);
    for (const [, symbol, price, size] of real) {
      this.board.traded(this.board.bookOf(symbol), price, size);
      this.changed.add(this.board.bookOf(symbol));
    }
    return { taken: real.length, empty: inHours.length - real.length, outsideHours: batch.length - inHours.length };
  }

  private takeFeed(tape: Tape, known: boolean, now: Micros): void {
    for (const book of playFeed(this.board, this.instruments, tape, known)) this.tradedOnFeed.add(book);
    if (now < this.feedStoredAt + STORE_FEED_TRADES) return;
    this.feedStoredAt = now;
    for (const book of this.tradedOnFeed) this.changed.add(book);
    this.tradedOnFeed.clear();
  }

  /** Takes every row or none. */
  private changeLimits(
    { batch, wholeRows, replace }: Extract<QuotesMessage, { type: 'limits' }>,
    step: Step,
  ): Reply<{ changed: number }> {
    const { limits: table } = this.board;
    const rows = new Map<string, PriceLimits>();
    for (const [index, change] of batch.entries()) {
      const { symbol } = change;
      const isWhole = wholeRows || replace;
      const row = changedLimits(isWhole ? undefined : table.get(symbol), change);
      const rowFault = limitsFault(row) ?? (isWhole ? undefined : loneResetFault(row, change));
      const fault = rows.has(symbol) ? { field: 'symbol', message: 'it is listed twice' } : rowFault;
      if (fault) return refusal('invalid_request', `${symbol}: ${fault.message}`, `limits.${index}.${fault.field}`);
      rows.set(symbol, row);
    }
    if (replace) for (const symbol of table.keys()) if (!rows.has(symbol)) rows.set(symbol, { symbol });
    let changed = 0;
    for (const [symbol, row] of rows) {
      if (JSON.stringify(row) === JSON.stringify(table.get(symbol) ?? { symbol })) continue;
      const limits = Object.keys(row).length > 1 ? row : undefined;
      this.board.setLimits(symbol, limits, step.time);
      if (limits) step.put(LIMITS_ROW + symbol, limits);
      else step.remove(LIMITS_ROW + symbol);
      changed++;
    }
    return { ok: true, changed };
  }
}

export function createQuotesKind(instruments: readonly Instrument[]): ActorKind<QuoteSettings, unknown, QuotesMessage> {
  return {
    name: QUOTES_KIND,
    storage: 'checkpoint',
    abridge,
    restore: (_key, settings, rows) => new QuotesActor(instruments, settings ?? quoteSettingsSchema.parse({}), rows),
  };
}
