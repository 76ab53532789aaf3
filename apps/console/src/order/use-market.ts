import type { InstrumentRef } from '@tranche/contracts';
import type { BookEvent } from '@tranche/engine';
import type { Books, Prices } from '@tranche/node/console-protocol';
import type { OrderView } from '@tranche/orders';
import { useMemo, useRef } from 'react';
import { useSession } from '../data/api';
import { isoOf, secondsOf } from '../data/figures';
import { useRead } from '../data/use-read';
import type { Timed } from '../ui/time-grid';

const BOOK_MS = 1_000;
const BARS_MS = 30_000;
const MINUTE_SECONDS = 60;

export const midOf = ({ bids, asks }: BookEvent): number => (Number(bids[0]?.[0]) + Number(asks[0]?.[0])) / 2;

/** An instrument's prices during an order: what is stored, and then the mids since this page was opened. */
export function useMarket(order: OrderView, instrument: InstrumentRef | undefined): readonly Timed[] {
  const isWatched = !useSession().isBacktest && instrument && !order.settled;
  const span = { from: order.startTime, to: isoOf(secondsOf(order.endTime) + MINUTE_SECONDS) };
  const stored = useRead<Prices>(
    'console.prices',
    instrument ? { ...instrument, ...span } : null,
    isWatched ? BARS_MS : undefined,
  ).data;
  const book = useRead<Books>('console.books', isWatched ? { instruments: [instrument] } : null, BOOK_MS).data
    ?.books[0];
  const seen = useRef<Timed[]>([]).current;
  return useMemo(() => {
    if (book && midOf(book) && secondsOf(book.time) > (seen.at(-1)?.[0] ?? 0))
      seen.push([secondsOf(book.time), midOf(book)]);
    const earlier = stored?.prices.map(([time, price]): Timed => [time / 1e6, price]) ?? [];
    return [...earlier.filter(([time]) => time < (seen[0]?.[0] ?? Infinity)), ...seen];
  }, [stored, book?.time]);
}
