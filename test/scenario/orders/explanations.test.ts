import { describe, expect, it } from 'vitest';
import { buy, liquidDesk, quote } from './story';

describe('an order that does not trade', () => {
  it('keeps what it was waiting for when its time runs out', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ id: 'quiet', algo: { type: 'pov', rate: 0.1 } }));
    await desk.submit(buy({ id: 'resting', limitPrice: 9 }));
    await quote(desk, 10.02, 10);
    await desk.submit(buy({ id: 'crossed', durationSeconds: 10 }));
    await desk.advance(10);
    await quote(desk, 10, 10.02);
    await desk.advance(50);

    const reason = 'it was still waiting for a book of ABC on sim: the latest is crossed or one-sided';
    expect(await desk.order('crossed')).toMatchObject({ state: 'TimedOut', reason });
    expect((await desk.order('quiet')).reason).toBe('it was still waiting for market volume');
    expect((await desk.order('resting')).reason).toBeUndefined();
  });

  it.each(['buy', 'sell'])('is warned that a %s cannot cross a spread wider than the band', async (side) => {
    const desk = await liquidDesk();
    expect(await desk.submit(buy({ side }))).not.toHaveProperty('warnings');
    await quote(desk, 0.05, 0.06);
    expect(await desk.submit(buy({ id: 'B', side }))).toMatchObject({
      warnings: ['the far touch is over 5% (priceBandPercent) from the mid, so no child can reach it'],
    });
  });

  it.each([
    [{ venue: 'SIM', symbol: 'abc' }, 'abc on SIM is not a known instrument; did you mean ABC on sim?'],
    [{ venue: 'sim', symbol: 'XYZ' }, 'XYZ on sim is not a known instrument'],
  ])('is told of a listed instrument that is near %j', async (future, message) => {
    const desk = await liquidDesk();
    const arbitrage = { algo: { type: 'arbitrage', future, entryBasis: 0.01, clip: 1 } };
    for (const fields of [future, arbitrage])
      expect(await desk.submit(buy(fields))).toMatchObject({ error: { message } });
  });
});
