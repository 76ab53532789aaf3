import { describe, expect, it } from 'vitest';
import { Rig } from './rig';

function working(fields: object = {}) {
  const rig = new Rig();
  rig.submit(fields);
  return rig;
}

describe('reports from the venue', () => {
  it('counts a fill once, however it is repeated or reordered, and across a restart', () => {
    const rig = working();
    const [ack, three, seven] = [0, 3, 7].map((filled) => rig.reportOf(1, 'working', filled));
    rig.deliver(seven!);
    const { saves } = rig;
    rig.restart();
    for (const late of [three, ack, seven]) rig.deliver(late!);
    expect(rig.view).toMatchObject({ filledQuantity: '7', filledNotional: '70.14', workingQuantity: '3' });
    expect(rig.saves).toBe(saves);
  });

  it('needs only the last report', () => {
    const rig = working();
    const [partial, last] = [rig.reportOf(1, 'working', 3), rig.reportOf(1, 'filled', 10)];
    [last, partial, last].forEach((report) => rig.deliver(report));
    expect(rig.view).toMatchObject({ state: 'Placed', filledQuantity: '10', settled: true });
    expect(rig.events).toMatchObject([{ status: 'working' }, { status: 'filled' }]);
  });

  it('frees a cancelled remainder only when the venue confirms, less the fills in between', () => {
    const rig = working();
    rig.command('pause');
    rig.command('resume');
    rig.report(1, 'working', 4);
    expect(rig.children).toHaveLength(1);
    rig.report(1, 'cancelled', 5);
    expect(rig.children.map(({ quantity }) => quantity)).toEqual(['10', '5']);
    expect(rig.messages('cancel')).toEqual([
      { type: 'cancel', slot: 'A_1', childId: 'A_1', parentId: 'A', sendBy: rig.children[0]!.sendBy },
    ]);
  });

  it('counts fills after a terminate, and stays in memory until the child has closed', () => {
    const rig = working();
    rig.command('terminate');
    expect(rig.finished).toBe(false);
    rig.report(1, 'filled', 10);
    expect(rig.view).toMatchObject({ state: 'Terminate', filledQuantity: '10' });
    expect([rig.finished, rig.deadline]).toEqual([true, Infinity]);
    expect(rig.messages('exposure').at(-1)).toMatchObject({ finished: true, legs: [{ openQuantity: '0' }] });
  });

  it('polls a child that has been quiet for a minute, unless a message to it is still on its way', () => {
    const rig = working();
    rig.undelivered.add('A_1');
    rig.advance(60);
    expect(rig.messages('poll')).toEqual([]);
    rig.undelivered.clear();
    rig.advance(60);
    expect(rig.messages('poll')).toMatchObject([{ slot: 'A_1', childId: 'A_1' }]);
  });

  it('polls a resting child less and less often, and one that is being cancelled each minute', () => {
    const rig = working({ durationSeconds: 7_200, algo: { type: 'direct' } });
    const minutesWithPolls = (minutes: number) =>
      Array.from({ length: minutes }, (_, minute) => minute + 1).filter(() => {
        const before = rig.messages('poll').length;
        rig.advance(60);
        return rig.messages('poll').length > before;
      });
    expect(minutesWithPolls(50)).toEqual([1, 2, 4, 8, 16, 31, 46]);
    rig.command('pause');
    expect(minutesWithPolls(3)).toEqual([1, 2, 3]);
  });

  it('asks again for a cancel that was rejected', () => {
    const rig = working();
    rig.command('pause');
    rig.report(1, 'working', 0, 'try later');
    rig.advance(60);
    expect(rig.messages('cancel')).toHaveLength(2);
  });

  it('backs off after each reject, then pauses with the reason', () => {
    const rig = working();
    const start = rig.time;
    for (const wait of [1, 2, 4, 8, 100]) {
      rig.report(-1, 'rejected', 0, 'no permission');
      rig.advance(wait);
    }
    expect(rig.children.map(({ sentAt }) => (sentAt - start) / 1e6)).toEqual([0, 1, 3, 7, 15]);
    expect(rig.view).toMatchObject({ state: 'Pause', reason: expect.stringContaining('no permission') });
    expect(rig.events.at(-1)).toMatchObject({ type: 'alert', code: 'repeated_rejects' });
    expect(rig.command('resume')).toMatchObject({ order: { state: 'Placing', childCount: 6, reason: undefined } });
  });

  it('lets the venue expire its child, and after an outage expires before it sends an overdue slice', () => {
    const rig = working({ algo: { type: 'twap', slices: 2 } });
    expect(rig.children[0]).toMatchObject({ expiresAt: rig.time + 600e6, sendBy: rig.time + 30e6 });
    rig.report(1, 'filled', 5);
    rig.sleepThrough(600);
    expect(rig.view).toMatchObject({ state: 'TimedOut', childCount: 1 });
  });

  it('refuses a resume that overtakes the wake at the end time', () => {
    const rig = working();
    rig.command('pause');
    rig.time += 600e6;
    expect(rig.command('resume')).toMatchObject({ error: { code: 'invalid_state' } });
  });
});

describe('an idle order', () => {
  it('saves nothing when it is woken for no reason, and watches the market again after a restart', () => {
    const rig = new Rig();
    rig.book();
    rig.submit();
    const { saves } = rig;
    rig.deliver({ type: 'market' });
    rig.command('get');
    rig.restart();
    expect(rig.saves).toBe(saves);
    expect(rig.triggers).toEqual([{ on: 'book', instrument: { venue: 'sim', symbol: 'ABC' } }]);
    expect(rig.deadline).toBe(rig.time + 600e6);
  });

  it('is not there at all before a submit', () => {
    const rig = new Rig();
    rig.deliver({ type: 'grant', ask: 1 });
    expect(rig.command('pause')).toMatchObject({ error: { code: 'not_found' } });
    expect([rig.finished, rig.saves, rig.sent]).toEqual([true, 0, []]);
  });

  it('does not grow with the children that it has sent or the commands that it has had', () => {
    const rig = working({ quantity: 1000, algo: { type: 'iceberg', clip: 1 } });
    for (let child = 0; child < 500; child++) {
      rig.report(-1, 'filled', 1);
      rig.command('resume');
      rig.advance(0.25);
    }
    expect(rig.view.filledQuantity).toBe('500');
    expect(JSON.stringify(rig.state).length).toBeLessThan(1500);
  });
});
