import { describe, expect, it } from 'vitest';
import { ABC, at, buy, liquidDesk, quote, sent, sizes } from './story';

describe('iceberg', () => {
  it('sends the next clip when one fills, and joins a tail that is under the minimum', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, minQuantity: 5 }] });
    await desk.submit(buy({ quantity: 93, algo: { type: 'iceberg', clip: 30 } }));
    expect(sizes(desk)).toEqual([30, 30, 33]);
  });

  it('prices a new clip from the current book when one times out', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ peg: 'bid', algo: { type: 'iceberg', clip: 30, timeoutSeconds: 20 } }));
    await desk.advance(5);
    await quote(desk, 10.1, 10.12);
    await desk.advance(20);
    expect(sent(desk)).toEqual(['0: 30 @ 10', '20: 30 @ 10.1']);
  });

  it('goes on when the price falls so far that its clip is under the minimum notional', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, minNotional: 100 }] });
    await desk.submit(buy({ quantity: 40, startTime: at(1), algo: { type: 'iceberg', clip: 10 } }));
    await quote(desk, 4.99, 5);
    await desk.advance(1);
    expect(sizes(desk)).toEqual([20, 20]);
  });
});

describe('pov', () => {
  const pov = (fields: object = {}) => buy({ algo: { type: 'pov', rate: 0.1 }, ...fields });

  it('trades its share of the volume since its start, and not of its own fills', async () => {
    const desk = await liquidDesk();
    await desk.trade({ price: 10.01, quantity: 5000 });
    await desk.submit(pov());
    expect((await desk.order('A')).waitingFor).toBe('market volume');
    await desk.advance(3);
    await desk.trade({ price: 10.01, quantity: 255 });
    await desk.advance(0.5);
    await desk.trade({ price: 10.01, quantity: 45 });
    await desk.advance(10);
    await desk.restart();
    await desk.trade({ price: 10.01, quantity: 9000 });
    expect(sent(desk)).toEqual(['3: 25 @ 10.02', '4: 5 @ 10.02', '13.5: 70 @ 10.02']);
  });

  it('counts working children, and re-prices them when the peg moves', async () => {
    const desk = await liquidDesk();
    await desk.submit(pov({ peg: 'bid' }));
    await desk.trade({ price: 10.01, quantity: 200 });
    await desk.trade({ price: 10.01, quantity: 100 });
    await desk.advance(2.5);
    await quote(desk, 10.01, 10.02);
    await desk.advance(1);
    expect(sent(desk)).toEqual(['0: 20 @ 10', '1: 10 @ 10', '3: 30 @ 10.01']);
  });

  it('never passes its rate to take a tail along', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, minQuantity: 10 }] });
    await desk.submit(pov());
    await desk.trade({ price: 10.01, quantity: 950 });
    await desk.advance(2);
    await desk.trade({ price: 10.01, quantity: 50 });
    expect(sizes(desk)).toEqual([90, 10]);
  });

  it('keeps sending its shortfall, in a bounded number of children, at a price that does not trade', async () => {
    const desk = await liquidDesk();
    await desk.submit(pov({ peg: 'bid' }));
    for (let second = 0; second < 40; second++) {
      await desk.trade({ price: 10.01, quantity: 10 });
      await desk.advance(1);
    }
    const order = await desk.order('A');
    expect(order.workingQuantity).toBe('40');
    expect(order.workingChildren.length).toBeLessThanOrEqual(16);
    expect(order.workingChildren[0]!.id).toBe('A_1');
  });
});

describe('direct', () => {
  it.each([
    ['ioc', '6'],
    ['fok', '0'],
  ])('is TimedOut at once when the venue ends its %s child', async (timeInForce, filledQuantity) => {
    const desk = await liquidDesk();
    await quote(desk, 10, 10.02, 6);
    await desk.submit(buy({ algo: { type: 'direct', timeInForce } }));
    expect(await desk.order('A')).toMatchObject({ state: 'TimedOut', filledQuantity, childCount: 1 });
  });

  it('goes at its limit price, cut to the band', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ limitPrice: 10.2 }));
    await desk.submit(buy({ id: 'B', limitPrice: 102 }));
    expect(sent(desk)).toEqual(['0: 100 @ 10.2', '0: 100 @ 10.51']);
  });

  it('trades only in its window', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ limitPrice: 9.9, startTime: at(10) }));
    expect(await desk.order('A')).toMatchObject({ state: 'Init', waitingFor: 'its start time' });
    await desk.advance(70);
    await quote(desk, 9.8, 9.82);
    expect(sent(desk)).toEqual(['10: 100 @ 9.9']);
    expect(await desk.order('A')).toMatchObject({ state: 'TimedOut', filledQuantity: '0', settled: true });
  });

  it('replaces its child after each amendment and a pause', async () => {
    const desk = await liquidDesk();
    await desk.submit(buy({ limitPrice: 9.9 }));
    await desk.amend('A', { quantity: 150 });
    await desk.amend('A', { quantity: 50 });
    await desk.amend('A', { endTime: at(100) });
    await desk.pause('A');
    await desk.resume('A');
    await desk.advance(90);
    expect(sizes(desk)).toEqual([100, 150, 50, 50, 50]);
    expect(await desk.order('A')).toMatchObject({ state: 'Placing', workingQuantity: '50' });
  });

  it.each([
    [{ limitPrice: 10.4, algo: { type: 'direct', timeInForce: 'fok' } }, '0: 961 @ 10.4', '370.78'],
    [{ orderType: 'market' }, '0: 951 @ 10.51', '470.98'],
  ])('sends one child for a notional, whatever better prices save: %j', async (terms, child, remaining) => {
    const desk = await liquidDesk();
    await desk.submit(buy({ notional: 10_000, ...terms }));
    expect(sent(desk)).toEqual([child]);
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', remaining });
  });

  it('sends the rest of a notional whose child a pause cut short', async () => {
    const desk = await liquidDesk();
    await quote(desk, 10, 10.02, 400);
    await desk.submit(buy({ notional: 10_400, limitPrice: 10.4 }));
    await desk.pause('A');
    await quote(desk, 10, 10.03);
    await desk.resume('A');
    expect(sizes(desk)).toEqual([1000, 614]);
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', filledQuantity: '1014' });
  });
});
