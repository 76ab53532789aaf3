import { rm } from 'node:fs/promises';
import type { SyntheticMarket } from '@tranche/datafiles';
import type { BacktestResult } from '@tranche/engine';
import type { Measurement } from '../measurement';
import { runPython, verdict } from './comparison';
import { writeArrays } from './market-arrays';

/** A TWAP that buys `clip` at the best ask, once in every gap, for as long as the data lasts. */
interface Terms {
  clip: number;
  gapSeconds: number;
  makerFeeBps: number;
  takerFeeBps: number;
}

interface Traded {
  children: number;
  filled: number;
  value: number;
}

type Report = Traded & { version: string; seconds: number; runs: number };

const PEERS = [
  { peer: 'nautilus-1', name: 'NautilusTrader 1', script: 'nautilus_twap.py', target: 10 },
  { peer: 'nautilus-2', name: 'NautilusTrader 2', script: 'nautilus_twap.py', target: 2 },
  { peer: 'hftbacktest', name: 'hftbacktest', script: 'hftbacktest_twap.py', target: 2 },
] as const;

/** A peer runs up to three times, while that fits in this time. */
const REPEAT_WITHIN_SECONDS = 6;

const summaryOf = ({ children, filled, value }: Traded): string =>
  `${children} children that bought ${filled} for ${value.toFixed(2)}`;

/** The peers' rows for the TWAP behind `ours`. Each must trade just what it did, to the cent. */
export async function backtestersBeside(
  ours: Measurement,
  { children, fills }: BacktestResult,
  market: SyntheticMarket,
  terms: Terms,
  directory: string,
): Promise<Measurement[]> {
  const expected = summaryOf({
    children: children.length,
    filled: fills.reduce((sum, { quantity }) => sum + Number(quantity), 0),
    value: fills.reduce((sum, { quantity, price }) => sum + Number(quantity) * Number(price), 0),
  });
  const paths = await writeArrays(market.tapes(), market.instruments[0]!, directory);
  const job = { ...paths, ...terms, repeatWithinSeconds: REPEAT_WITHIN_SECONDS };
  const rows: Measurement[] = [];
  for (const { peer, name, script, target } of PEERS) {
    const row = { ...ours, name: `${ours.name}, ${name}` };
    const report = await runPython<Report>(peer, script, job);
    if (typeof report === 'string') {
      rows.push({ ...row, value: NaN, note: report });
      continue;
    }
    if (summaryOf(report) !== expected) throw new Error(`${name} sent ${summaryOf(report)}; Tranche, ${expected}`);
    const value = Number(ours.size) / report.seconds;
    const runs = report.runs === 1 ? 'one run' : `${report.runs} runs`;
    rows.push({ ...row, value, note: `${report.version}, ${runs}; ${verdict(ours, value, target)}` });
  }
  await Promise.all(Object.values(paths).map((path) => rm(path)));
  return rows;
}
