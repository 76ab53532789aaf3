import {
  hashText,
  instrumentKey,
  seconds,
  toIso,
  type InstrumentRef,
  type Micros,
  type Reply,
  type Side,
  type Strategy,
} from '@tranche/contracts';
import { parseOrderCommand, type Algorithms, type SubmitCommand } from '@tranche/orders';

export interface Signal {
  readonly instrument: InstrumentRef;
  readonly side: Side;
  /** The end of the bar. */
  readonly minute: Micros;
  readonly firedAt: Micros;
}

/** Each signal sets these, so a template may not. */
export const SIGNAL_FIELDS = ['id', 'requestId', 'venue', 'symbol', 'side', 'startTime', 'endTime', 'durationSeconds'];

export const isSignalOrderId = (id: string): boolean => /-\d{12}-\w{7}$/.test(id);

/** As in `momentum-ABC-202603021431-0x7k2mf`. The digest tells venues, and symbols that ids cannot spell, apart. */
function signalOrderId(strategy: string, instrument: InstrumentRef, minute: Micros): string {
  const symbol = instrument.symbol.replace(/\W/g, '_').slice(0, 16);
  const digest = hashText(instrumentKey(instrument)).toString(36).padStart(7, '0');
  return `${strategy}-${symbol}-${toIso(minute).replace(/\D/g, '').slice(0, 12)}-${digest}`;
}

export function submitFor(
  strategy: Strategy,
  signal: Signal,
  algorithms: Algorithms,
): Reply<{ command: SubmitCommand }> {
  const { instrument, side, minute, firedAt } = signal;
  const id = signalOrderId(strategy.name, instrument, minute);
  const startAt = firedAt + seconds(strategy.delaySeconds);
  const order = {
    algo: { type: 'direct' },
    batchId: strategy.name,
    ...strategy.order,
    id,
    requestId: id,
    venue: instrument.venue,
    symbol: instrument.symbol,
    side,
    startTime: toIso(startAt),
    endTime: toIso(startAt + seconds(strategy.validSeconds)),
  };
  return parseOrderCommand('submit', order, algorithms) as Reply<{ command: SubmitCommand }>;
}
