import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadScenario } from '@tranche/datafiles';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tranche } from '../../support/processes';
import { QUIET_INSTRUMENT, writeQuietMarket } from '../../support/quiet-market';
import { scratchFolder } from '../../support/scratch';

const venue = { venue: 'sim', host: '127.0.0.1', port: 1, senderCompId: 'A', targetCompId: 'B' };
const risk = { limits: { maxOrderNotional: 5_000 } };

describe('a scenario with a FIX venue', () => {
  it.each([
    [/set risk.limits.maxOrderNotional/, { risk: { portfolios: { default: risk.limits } } }],
    [/no instrument has the venue smi/, { venues: [{ ...venue, venue: 'smi' }] }],
    [/listed twice/, { venues: [venue, venue] }],
    [/XYZ is not among the instruments/, { venues: [{ ...venue, symbols: { XYZ: 'X' } }] }],
    [/senderCompId.*printable ASCII/, { venues: [{ ...venue, senderCompId: 'é' }] }],
    [/resetSequence.*time of day/, { venues: [{ ...venue, resetSequence: 'daily' }] }],
    [/^(?!.*hunter2).*password/s, { venues: [{ ...venue, password: 'hunter2' }] }],
  ])('is refused: %s', async (message, settings) => {
    const path = await writeQuietMarket(await scratchFolder(), 2, { venues: [venue], risk, ...settings });
    await expect(loadScenario(path)).rejects.toThrow(message);
  });

  it('is backtested on the simulator, with no connection', async () => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const folder = await scratchFolder();
    const submit = {
      ...QUIET_INSTRUMENT,
      id: 'A',
      side: 'buy',
      quantity: 7,
      durationSeconds: 5,
      algo: { type: 'direct' },
    };
    const venues = [{ ...venue, port: (server.address() as AddressInfo).port, allowReplay: true }];
    const path = await writeQuietMarket(folder, 10, { venues, risk, commands: [{ submit }] });
    expect(await tranche(['backtest', path, '--out', join(folder, 'out')])).toMatchObject({ code: 0 });
    expect(await readFile(join(folder, 'out', 'fills.csv'), 'utf8')).toContain('A_1');
    expect(connections).toBe(0);
  });
});
