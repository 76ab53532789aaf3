import {
  BookField,
  EventField,
  toIso,
  unscaledText,
  type DecimalText,
  type Instrument,
  type InstrumentRef,
  type Tape,
  type AlertEvent,
  type ChildEvent,
  type ChildOrder,
  type FillEvent,
  type TradingEvent,
} from '@tranche/contracts';

type Timed<Event> = Omit<Event, 'time'> & { readonly time: string };

export interface ChildView
  extends
    Omit<ChildOrder, 'sentAt' | 'sendBy' | 'effectiveAt' | 'expiresAt' | 'generation'>,
    Pick<ChildEvent, 'status' | 'filledQuantity' | 'reason'> {
  readonly sentAt: string;
  readonly closedAt?: string;
}

/** A journalled event as users see it, with ISO times. */
export type PublicEvent = { readonly type: 'child'; readonly child: ChildView } | Timed<FillEvent> | Timed<AlertEvent>;

export function publicEvent(stored: unknown): PublicEvent {
  const event = stored as TradingEvent;
  if (event.type !== 'child') return { ...event, time: toIso(event.time) };
  const { sentAt, sendBy, effectiveAt, expiresAt, generation, ...child } = event.child;
  const { status, filledQuantity, reason } = event;
  const closedAt = event.closedAt === undefined ? undefined : toIso(event.closedAt);
  return {
    type: 'child',
    child: Object.assign(child, { sentAt: toIso(sentAt), closedAt, status, filledQuantity, reason }),
  };
}

export type LevelView = readonly [price: DecimalText, quantity: DecimalText];

export interface BookEvent extends InstrumentRef {
  readonly type: 'book';
  readonly time: string;
  /** Best first. */
  readonly bids: readonly LevelView[];
  readonly asks: readonly LevelView[];
}

export function bookEvent(tape: Tape, offset: number, instrument: Instrument): BookEvent {
  const { venue, symbol, priceDecimals, quantityDecimals } = instrument;
  const levels = (first: number, length: number): LevelView[] =>
    Array.from({ length }, (_, index) => {
      const cell = offset + BookField.levels + 2 * (first + index);
      return [unscaledText(tape[cell]!, priceDecimals), unscaledText(tape[cell + 1]!, quantityDecimals)];
    });
  const bidCount = tape[offset + BookField.bidCount]!;
  const time = toIso(tape[offset + EventField.time]!);
  return {
    type: 'book',
    time,
    venue,
    symbol,
    bids: levels(0, bidCount),
    asks: levels(bidCount, tape[offset + BookField.askCount]!),
  };
}
