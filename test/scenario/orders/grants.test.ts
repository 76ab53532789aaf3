import { describe, expect, it } from 'vitest';
import { Rig } from './rig';

const refused = { code: 'risk_limit', message: 'too large' } as const;

function slowPortfolio(submitted = true) {
  const rig = new Rig();
  if (submitted) rig.submit();
  rig.grantsAtOnce = false;
  return rig;
}

const lastAsk = (rig: Rig): number => rig.messages('exposure').at(-1)!.ask!;

describe('an order and its portfolio', () => {
  it('shows nothing and sends nothing until it is granted', () => {
    const rig = slowPortfolio(false);
    expect(rig.submit({ requestId: 'first' })).toBeUndefined();
    expect([rig.view, rig.children, rig.finished]).toEqual([undefined, [], false]);
    expect(rig.sent).toMatchObject([{ version: 1, ask: 1, legs: [{ openQuantity: '10', price: '10.01' }] }]);
    rig.deliver({ type: 'grant', ask: 1 });
    expect(rig.submit({ requestId: 'first' })).toMatchObject({ order: { state: 'Placing', childCount: 1 } });
  });

  it('leaves no order after a refusal, and takes the id afresh without mistaking the old grant', () => {
    const rig = slowPortfolio(false);
    rig.submit({ requestId: 'first' });
    rig.deliver({ type: 'grant', ask: 1, refused });
    expect(rig.submit({ requestId: 'first' })).toEqual({ ok: false, error: refused });
    expect([rig.command('get'), rig.finished]).toMatchObject([{ error: { code: 'not_found' } }, true]);

    rig.submit({ requestId: 'second', quantity: 5 });
    rig.deliver({ type: 'grant', ask: 1 });
    expect(rig.view).toBeUndefined();
    rig.deliver({ type: 'grant', ask: lastAsk(rig) });
    expect(rig.view.quantity).toBe('5');
    expect(rig.submit({ requestId: 'first' })).toEqual({ ok: false, error: refused });
  });

  it('refuses a pending submit that a kill overtakes', () => {
    const rig = slowPortfolio(false);
    rig.submit({ requestId: 'first' });
    rig.world.kills.isKilled = () => true;
    rig.deliver({ type: 'grant', ask: 1 });
    expect(rig.submit({ requestId: 'first' })).toMatchObject({ error: { code: 'risk_limit' } });
    expect([rig.children, rig.messages('exposure').at(-1)!.finished]).toEqual([[], true]);
  });

  it('keeps its old size, and obeys other commands, while an increase waits', () => {
    const rig = slowPortfolio();
    const amend = () => rig.command('amend', { quantity: 30, requestId: 'more' });
    expect(amend()).toBeUndefined();
    const ask = lastAsk(rig);
    rig.report(1, 'working', 4);
    expect(rig.messages('exposure').at(-1)).toMatchObject({ ask, legs: [{ openQuantity: '26' }] });
    expect(rig.command('pause')).toMatchObject({ order: { state: 'Pause', quantity: '10' } });
    rig.deliver({ type: 'grant', ask });
    expect(amend()).toMatchObject({ order: { quantity: '30' } });
  });

  it.each([
    [{ quantity: 10 }, 11, true],
    [{ quantity: 10 }, 9, false],
    [{ quantity: undefined, notional: 100 }, 9, true],
    [{ quantity: undefined, notional: 100 }, 11, false],
  ])('with %j and its limit moved from 10 to %d, waits for a grant: %s', (size, limitPrice, waits) => {
    const rig = new Rig();
    rig.submit({ ...size, limitPrice: 10 });
    rig.grantsAtOnce = false;
    expect(rig.command('amend', { limitPrice }) === undefined).toBe(waits);
  });

  it('goes on as it was when an increase is refused', () => {
    const rig = slowPortfolio();
    rig.command('amend', { quantity: 30, requestId: 'more' });
    rig.deliver({ type: 'grant', ask: lastAsk(rig), refused });
    expect(rig.command('amend', { quantity: 30, requestId: 'more' })).toEqual({ ok: false, error: refused });
    expect(rig.messages('exposure').at(-1)).toMatchObject({ ask: undefined, legs: [{ openQuantity: '10' }] });
    expect(rig.messages('cancel')).toEqual([]);
  });

  it('answers a grant that comes after its end with zero', () => {
    const rig = slowPortfolio();
    rig.command('amend', { quantity: 30, requestId: 'more' });
    const ask = lastAsk(rig);
    rig.report(1, 'filled', 10);
    rig.sent = [];
    rig.deliver({ type: 'grant', ask });
    expect(rig.sent).toMatchObject([{ finished: true, legs: [{ openQuantity: '0', filledQuantity: '10' }] }]);
    expect(rig.command('amend', { quantity: 30, requestId: 'more' })).toMatchObject({
      error: { code: 'invalid_state' },
    });
  });

  it('sends nothing while it is held, and heeds only the newest hold', () => {
    const rig = new Rig();
    rig.submit({ quantity: 20 });
    rig.deliver({ type: 'hold', version: 2, reason: 'daily loss' });
    rig.deliver({ type: 'hold', version: 1 });
    rig.report(1, 'filled', 10);
    expect(rig.view).toMatchObject({ childCount: 1, waitingFor: 'a risk limit: daily loss' });
    rig.deliver({ type: 'hold', version: 3 });
    expect(rig.view).toMatchObject({ childCount: 2, waitingFor: undefined });
  });
});

describe('a smaller size', () => {
  it('takes effect only once the venue has closed the child that would not fit', () => {
    const rig = slowPortfolio();
    const amend = () => rig.command('amend', { quantity: 6, requestId: 'less' });
    expect(amend()).toBeUndefined();
    expect(rig.view).toMatchObject({ quantity: '10', workingQuantity: '10' });
    rig.report(1, 'cancelled', 2);
    expect(amend()).toMatchObject({ order: { quantity: '6', filledQuantity: '2', workingQuantity: '4' } });
  });

  it('is refused if more than that fills meanwhile', () => {
    const rig = slowPortfolio();
    const amend = () => rig.command('amend', { quantity: 6, requestId: 'less' });
    amend();
    rig.report(1, 'cancelled', 8);
    expect(amend()).toMatchObject({ error: { field: 'quantity', message: 'quantity: 8 has already filled' } });
    expect(rig.view).toMatchObject({ quantity: '10', workingQuantity: '2' });
  });
});
