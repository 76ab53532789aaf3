import type { InstrumentRef } from '@tranche/contracts';
import type { Session } from '@tranche/node/console-protocol';
import { session } from './api';

export type Figure = string | number | null | undefined;
export const NONE = '–';

const formats = new Map<string, Intl.NumberFormat>();

/** Decimal text is formatted as it is, without going through a double. */
export function figure(value: Figure, fewestDecimals = 0, mostDecimals = Math.max(8, fewestDecimals)): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  const key = `${fewestDecimals} ${mostDecimals}`;
  const options = { minimumFractionDigits: fewestDecimals, maximumFractionDigits: mostDecimals };
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat('en-US', { ...options, signDisplay: 'negative' }));
  return formats
    .get(key)!
    .format(value as number)
    .replace('-', '−');
}

export const fixed = (value: Figure, decimals: number): string => figure(value, decimals, decimals);

/** Two decimals, and more for an amount so small that it is probably in coins. */
export const money = (value: Figure): string => figure(value, 2, Math.abs(Number(value)) < 0.1 ? 6 : 2);

export function percent(share: Figure, decimals = 1): string {
  return share === null || share === undefined ? NONE : `${fixed(100 * Number(share), decimals)}%`;
}

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export const keyOf = ({ venue, symbol }: InstrumentRef): string => `${venue}\t${symbol}`;
export const refOf = ({ venue, symbol }: InstrumentRef): InstrumentRef => ({ venue, symbol });

const indexes = new WeakMap<Session, Map<string, Session['instruments'][number]>>();

export function tickDecimals(ref: InstrumentRef): number {
  const known = session.value as Session;
  if (!indexes.has(known)) indexes.set(known, new Map(known.instruments.map((it) => [keyOf(it), it])));
  return (indexes.get(known)!.get(keyOf(ref))?.tickSize ?? '0.01').split('.')[1]?.length ?? 0;
}

export const price = (value: Figure, ref: InstrumentRef): string => figure(value, tickDecimals(ref), 20);
/** Averages fall between ticks. */
export const averagePrice = (value: Figure, ref: InstrumentRef): string => fixed(value, tickDecimals(ref) + 2);

/** Every time in the console is in UTC. */
export const clock = (iso: string | null | undefined): string => iso?.slice(11, 19) ?? NONE;
export const preciseClock = (iso: string): string => iso.slice(11, 23);
export const dateAndClock = (iso: string | null | undefined): string => iso?.slice(0, 19).replace('T', ' ') ?? NONE;
export const isoOf = (seconds: number): string => new Date(1_000 * seconds).toISOString();
export const secondsOf = (iso: string): number => Date.parse(iso) / 1_000;

/** `maxOrderNotional` as "Max order notional". */
export function inWords(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
