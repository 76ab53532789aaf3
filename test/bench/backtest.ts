import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MILLISECOND, settingsSchema } from '@tranche/contracts';
import { syntheticMarket, writeSyntheticFiles } from '@tranche/datafiles';
import type { SyntheticMarket } from '@tranche/datafiles';
import { runBacktest, schedule, type BacktestResult } from '@tranche/engine';
import { CLI } from '../support/processes';
import { medianSecondsOf, type Benchmark, type Measurement, type Workload } from './measurement';
import { backtestersBeside } from './peers/backtesters';
import { scanSeconds } from './peers/duckdb';
import { timeProcess } from './whole-process';

const SNAPSHOTS = 100_000;
const CHILDREN = 1_000;
const CLIP = 100;
/** A hundred snapshots to the minute, so that VWAP's one child a minute is one in a hundred too. */
const INTERVAL_MS = 600;
const SIMULATOR = { makerFeeBps: 1, takerFeeBps: 2 };
const MEAN_TRADE = 50.5;
const TRADE_CHANCE = 0.5;

/** One order of each algorithm that lasts as long as the data and sends about `children` children. */
function ordersOf(children: number): Record<string, object> {
  const future = { venue: 'sim', symbol: 'ABC-PERP' };
  const marketVolume = (SNAPSHOTS / CHILDREN) * TRADE_CHANCE * MEAN_TRADE;
  const terms = {
    twap: { algo: { type: 'twap', slices: children } },
    vwap: { algo: { type: 'vwap', profile: 'flat' } },
    // Each child rests for its minute behind the touch, where it is seldom filled.
    iceberg: { peg: 'bid', pegOffsetTicks: -30, algo: { type: 'iceberg', clip: CLIP, timeoutSeconds: 60 } },
    pov: { algo: { type: 'pov', rate: (CLIP / marketVolume).toFixed(4) } },
    // One child, which rests throughout, so that the venue sees every event.
    direct: { limitPrice: '96', algo: { type: 'direct' } },
    // Half as many snapshots of each leg: a round every ten minutes, which buys for a moment at the basis's peak.
    arbitrage: { algo: { type: 'arbitrage', future, entryBasis: '0.0019', exitBasis: '0', clip: CLIP } },
  };
  const order = { id: 'A', venue: 'sim', symbol: 'ABC', side: 'buy', durationSeconds: 60 * children };
  const quantityOf = (name: string): number => (name === 'arbitrage' ? (children * CLIP) / 2 : children * CLIP);
  return Object.fromEntries(
    Object.entries(terms).map(([name, own]) => [name, { ...order, quantity: quantityOf(name), ...own }]),
  );
}

function marketOf({ seed, scale }: Workload, perpetual: boolean): SyntheticMarket {
  const legs = perpetual ? 2 : 1;
  const interval = legs * INTERVAL_MS * MILLISECOND;
  return syntheticMarket({
    seed,
    snapshots: (SNAPSHOTS * scale) / legs,
    interval,
    perpetual,
    tradeChance: TRADE_CHANCE,
  });
}

/** The minimum keeps POV from following every small trade with a child. */
const listingOf = (market: SyntheticMarket, name: string): object[] =>
  market.listing.map((instrument) => ({ ...instrument, minQuantity: name === 'pov' ? CLIP : 0 }));

async function inMemory(workload: Workload): Promise<Measurement[]> {
  const size = SNAPSHOTS * workload.scale;
  const measurements: Measurement[] = [];
  for (const [name, body] of Object.entries(ordersOf(CHILDREN * workload.scale))) {
    const market = marketOf(workload, name === 'arbitrage');
    const tapes = [...market.tapes()];
    const settings = settingsSchema.parse({ instruments: listingOf(market, name), simulator: SIMULATOR });
    const setup = { ...settings, profiles: [], dataEndsAt: market.instruments.map(() => market.lastTime) };
    const commands = schedule([{ name: 'submit', body }], market.firstTime);
    let result!: BacktestResult;
    const seconds = await medianSecondsOf(async () => {
      result = await runBacktest({ setup, tapes, commands });
    });
    const { children, fills, replies } = result;
    if (children.length === 0) throw new Error(`${name} sent nothing: ${JSON.stringify(replies)}`);
    const note = `${children.length} children, ${fills.length} fills`;
    const ours = { name: `in memory, ${name}`, size, value: size / seconds, unit: 'snapshots/s', note };
    measurements.push(ours);
    if (name !== 'twap') continue;
    const terms = { clip: CLIP, gapSeconds: 60, ...SIMULATOR };
    measurements.push(...(await backtestersBeside(ours, result, market, terms, workload.directory)));
  }
  return measurements;
}

/** `tranche backtest --out` from start to exit, beside a DuckDB scan that decodes every cell of the same files. */
async function wholeProcess(workload: Workload, format: 'csv' | 'parquet'): Promise<Measurement[]> {
  const { directory, scale } = workload;
  const [size, children] = [SNAPSHOTS * scale, CHILDREN * scale];
  const market = marketOf(workload, false);
  const paths = Object.values(await writeSyntheticFiles(market, directory, format));
  const [scenario, out] = [join(directory, 'scenario.json'), join(directory, 'out')];
  const data = paths.map((path) => ({ path }));
  const commands = [{ submit: ordersOf(children).twap }];
  await writeFile(scenario, JSON.stringify({ instruments: market.listing, simulator: SIMULATOR, data, commands }));

  const scan = await scanSeconds(paths);
  const { seconds, mebibytes } = timeProcess([CLI, 'backtest', scenario, '--out', out]);
  const [{ childCount }] = JSON.parse(await readFile(join(out, 'orders.json'), 'utf8'));
  if (childCount < children) throw new Error(`the TWAP sent only ${childCount} children`);
  await Promise.all(paths.map((path) => rm(path)));

  const target = 2 * scan + 0.5;
  const note = `${seconds <= target ? 'meets' : 'misses'} the target of ${target.toFixed(2)} s`;
  return [
    { name: `whole process, ${format}`, size, value: seconds, unit: 's', note },
    { name: `DuckDB scan, ${format}`, size, value: scan, unit: 's' },
    { name: `peak memory, ${format}`, size, value: mebibytes, unit: 'MiB' },
  ];
}

export const benchBacktest: Benchmark = async (workload) => [
  ...(await inMemory(workload)),
  ...(await wholeProcess(workload, 'csv')),
  ...(await wholeProcess(workload, 'parquet')),
];
