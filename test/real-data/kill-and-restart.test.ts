import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { test } from 'vitest';
import { killInTheMiddleOfATwap } from '../support/kill-story';
import { scratchFolder } from '../support/scratch';

const DATA = resolve('../shared/data/binance-eth');

test.skipIf(!existsSync(DATA))(
  'a TWAP on real ETHUSDT books goes on after SIGKILL of its node and server',
  async () => {
    const folder = await scratchFolder();
    const instrument = { venue: 'binance', symbol: 'ETHUSDT' };
    const scenario = {
      instruments: [{ ...instrument, tickSize: '0.01', lotSize: '0.0001', minNotional: '5' }],
      data: ['spot_books.csv.gz', 'spot_trades.csv.gz'].map((name) => ({ path: join(DATA, name) })),
    };
    await writeFile(join(folder, 'scenario.json'), JSON.stringify(scenario));
    await killInTheMiddleOfATwap(join(folder, 'scenario.json'), join(folder, 'store'), instrument);
  },
);
