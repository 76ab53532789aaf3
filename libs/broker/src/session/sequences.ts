import { DAY, HOUR, MINUTE, type FixVenue, type Micros } from '@tranche/contracts';

export interface Sequences {
  readonly nextOut: number;
  readonly nextIn: number;
  /** Counts resets, since a number means nothing outside its own series. */
  readonly series: number;
  /** When the series began, by the wall clock. */
  readonly since: Micros | null;
}

/** Names one message that we sent. */
export type Place = readonly [series: number, sequence: number];

export const UNUSED_SEQUENCES: Sequences = { nextOut: 1, nextIn: 1, series: 0, since: null };

export function isResetDue(rule: FixVenue['resetSequence'], since: Micros | null, now: Micros): boolean {
  if (rule === 'never' || rule === 'onLogon') return rule === 'onLogon';
  const offset = Number(rule.slice(0, 2)) * HOUR + Number(rule.slice(3)) * MINUTE;
  const dayOf = (time: Micros): number => Math.floor((time - offset) / DAY);
  return since === null || dayOf(since) < dayOf(now);
}
