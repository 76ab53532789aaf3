import { factorSettingsSchema, instrumentSchema, MINUTE, SECOND, type AlertEvent } from '@tranche/contracts';
import { TapeWriter } from '@tranche/market';
import type { Step } from '@tranche/runtime';
import { describe, expect, it } from 'vitest';
import { factorsOf, withOwnFactors } from './catalogue';
import { defineFactor, type Factor } from './definition';
import { FactorActor } from './factor-actor';

const START = 29_000_000 * MINUTE;
const grid = { tickSize: 1, lotSize: 1, priceDecimals: 0, quantityDecimals: 0 };
const instruments = [instrumentSchema.parse({ venue: 'x', symbol: 'A', ...grid })];

/** An actor whose stored state passes through JSON, and outlives `start`. */
function storedActor() {
  const [rows, bars, alerts] = [new Map(), [] as object[], [] as AlertEvent[]];
  const viaJson = (value: unknown) => JSON.parse(JSON.stringify(value));
  let state: Parameters<FactorActor['restore']>[0];
  let actor: FactorActor;
  let now = START;
  const step = () =>
    ({
      time: now,
      save: (saved: unknown) => (state = viaJson(saved)),
      put: (key: string, row: unknown) => rows.set(key, viaJson(row)),
      remove: (key: string) => rows.delete(key),
      emit: (alert: AlertEvent) => alerts.push(alert),
    }) as unknown as Step<never, never, AlertEvent>;
  return {
    bars,
    alerts,
    start(own: Factor[] = [], computes = () => true) {
      const settings = withOwnFactors(factorSettingsSchema.parse({}), own);
      const onBars: ConstructorParameters<typeof FactorActor>[0]['onBars'] = (closed) => {
        const volume = actor.pipeline.columns.indexOf('volume');
        bars.push(...closed.map(({ values, flaw }) => ({ volume: values[volume], flaw })));
      };
      const factors = factorsOf(settings, own);
      actor = new FactorActor({ instruments, settings, factors, computes, isDurable: true, onBars });
      actor.restore(state, rows);
    },
    book(second: number, totalVolume: number) {
      const time = START + second * SECOND;
      now = Math.max(now, time);
      actor.take(
        new TapeWriter().book({ time, instrument: 0, bids: [[9, 1]], asks: [[11, 1]], totalVolume }).take(),
        0,
        now,
      );
      actor.receive({ type: 'save' }, step());
    },
    closeMinute() {
      now = actor.deadline;
      actor.wake(step());
    },
  };
}

describe('the factor actor', () => {
  it('counts late rows in an alert', () => {
    const rig = storedActor();
    rig.start();
    rig.book(10, 100);
    rig.closeMinute();
    rig.book(20, 150);
    expect(rig.bars).toEqual([{ volume: 100 }]);
    expect(rig.alerts).toMatchObject([{ code: 'late_rows', message: expect.stringContaining('1 rows') }]);
  });

  it('still stores the other factors when one comes to hold what cannot be stored', () => {
    const hoarder = defineFactor({
      stage: 'snapshot',
      columns: ['hoard'],
      window: () => ({ seen: null as unknown }),
      update: (window) => void (window.seen = new Set()),
      close: () => 1,
    });
    const rig = storedActor();
    rig.start([hoarder]);
    rig.book(10, 100);
    rig.start([hoarder]);
    rig.closeMinute();
    expect(rig.bars).toEqual([{ volume: 100, flaw: 'factor_failed' }]);
    expect(rig.alerts).toMatchObject([{ code: 'factor_failed', message: expect.stringContaining('plain objects') }]);
  });

  it('flags the minute in which a factor is added, and keeps its count of the totals', () => {
    const rig = storedActor();
    rig.start();
    rig.book(10, 100);
    rig.closeMinute();
    rig.book(70, 120);
    rig.start([defineFactor({ stage: 'snapshot', columns: ['one'], window: () => ({}), update() {}, close: () => 1 })]);
    rig.closeMinute();
    rig.book(130, 150);
    rig.closeMinute();
    expect(rig.bars).toEqual([{ volume: 100 }, { volume: 0, flaw: 'gap' }, { volume: 50 }]);
  });

  it("does not give a factor's new code the window that its old code stored", () => {
    const counter = (field: string) =>
      defineFactor({
        stage: 'snapshot',
        columns: ['count'],
        window: () => ({ [field]: 0 }),
        update: (window) => void window[field]!++,
        close: ({ window }) => window[field]!,
      });
    const rig = storedActor();
    rig.start([counter('seen')]);
    rig.book(10, 100);
    rig.start([counter('rows')]);
    rig.book(20, 120);
    rig.closeMinute();
    expect(rig.bars).toEqual([{ volume: 120, flaw: 'gap' }]);
  });

  it('forgets an instrument that was away while the factors changed', () => {
    const one = defineFactor({ stage: 'snapshot', columns: ['one'], window: () => ({}), update() {}, close: () => 1 });
    const rig = storedActor();
    rig.start();
    rig.book(10, 100);
    rig.start([one], () => false);
    rig.book(20, 120);
    rig.start([one]);
    rig.book(70, 150);
    rig.closeMinute();
    expect(rig.bars).toEqual([{ volume: 150 }]);
  });
});
