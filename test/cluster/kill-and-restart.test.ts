import { join } from 'node:path';
import { test } from 'vitest';
import { killInTheMiddleOfATwap } from '../support/kill-story';
import { QUIET_INSTRUMENT, writeQuietMarket } from '../support/quiet-market';
import { scratchFolder } from '../support/scratch';

test('a TWAP goes on after SIGKILL of its node and server, and nothing acknowledged is lost', async () => {
  const folder = await scratchFolder();
  await killInTheMiddleOfATwap(await writeQuietMarket(folder, 900), join(folder, 'store'), QUIET_INSTRUMENT);
});
