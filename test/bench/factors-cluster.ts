import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connect } from '@nats-io/transport-node';
import { writeSyntheticFiles, type SyntheticMarket } from '@tranche/datafiles';
import { JOURNAL_STREAM, managerOf, SERIES_STREAM } from '@tranche/jetstream';
import { startService, tranche } from '../support/processes';
import { marketOf, settings } from './factors-input';
import { secondsOf, type Measurement, type Workload } from './measurement';

const SYMBOLS = 1_000;
const MINUTES = 3;
const POLL_MS = 20;
const PATIENCE_MS = 10 * 60_000;
/** So that the replay waits for nothing but the cluster. */
const SPEED = 1_000_000;

const linesOf = (csv: string): string[] => csv.trimEnd().split('\n').slice(1).sort();

function rowCountOf(market: SyntheticMarket): number {
  let rows = 0;
  for (const tape of market.tapes()) for (let at = 0; at < tape.length; at += tape[at]!) rows++;
  return rows;
}

/** From `ready` until the stream has the last bar. Its rows must be those of `tranche factors`, to the digit. */
export async function inCluster({ seed, scale, directory: parent }: Workload): Promise<Measurement[]> {
  const market = marketOf(seed, SYMBOLS, MINUTES * scale);
  const size = `${SYMBOLS} × ${MINUTES * scale} min`;
  const directory = await mkdtemp(join(parent, 'cluster-'));
  const data = Object.values(await writeSyntheticFiles(market, directory, 'csv')).map((path) => ({ path }));
  const scenario = join(directory, 'scenario.json');
  await writeFile(scenario, JSON.stringify({ instruments: market.listing, data, factors: settings }));
  const expected = linesOf((await tranche(['factors', scenario])).stdout);
  const rows = rowCountOf(market);

  const flags = ['--store', join(directory, 'store'), '--port', '0', '--http-port', '0', '--speed', String(SPEED)];
  const up = await startService(['up', scenario, ...flags]);
  const connection = await connect({ servers: up.natsUrl });
  try {
    const { streams } = await managerOf(connection);
    const giveUpAt = performance.now() + PATIENCE_MS;
    const seconds = await secondsOf(async () => {
      while ((await streams.info(SERIES_STREAM)).state.messages < expected.length) {
        if (performance.now() > giveUpAt) throw new Error(`the cluster did not finish:\n${up.stderr()}`);
        await delay(POLL_MS);
      }
    });
    const { bytes } = (await streams.info(JOURNAL_STREAM)).state;
    const stored = linesOf((await tranche(['export-factors', '--servers', up.natsUrl])).stdout);
    if (stored.join() !== expected.join()) throw new Error('the cluster computed other factors');
    return [
      { name: 'tranche up with a replay, a trade to each snapshot', size, value: rows / seconds, unit: 'rows/s' },
      { name: 'its journal, for each row', size, value: bytes / rows, unit: 'bytes' },
    ];
  } finally {
    await connection.close().finally(() => up.stop());
  }
}
