import { Decimal, type ExecutionReport } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import { Rig } from './rig';

/** An order whose first child has filled 10 at 10.02. */
function filled(quantity: number, { isReported = true } = {}) {
  const rig = new Rig();
  rig.submit({ quantity });
  const closing = rig.reportOf(1, 'filled', 10) as ExecutionReport;
  if (isReported) rig.deliver(closing);
  const bust = (number: number, size: number) => {
    const value = new Decimal('10.02').times(-size).toFixed();
    const change = {
      filledQuantity: `${-size}`,
      filledNotional: value,
      filledValue: value,
      makerQuantity: '0',
      fees: '0',
    };
    return { number, child: rig.children[0]!, closing, change, filledQuantity: `${10 - size}` };
  };
  const tell = (...corrections: ReturnType<typeof bust>[]) => rig.deliver({ type: 'corrections', corrections });
  return { rig, bust, tell };
}

describe('corrections to a closed child', () => {
  it('count once, however they are repeated or reordered, and before the report that they overtake', () => {
    const { rig, bust, tell } = filled(30, { isReported: false });
    tell(bust(4, 3), bust(9, 2));
    rig.restart();
    tell(bust(4, 3));
    tell(bust(9, 2));
    rig.deliver(bust(4, 3).closing);
    expect(rig.view).toMatchObject({ filledQuantity: '5', filledNotional: '50.1' });
  });

  it('have a live order trade the busted quantity again', () => {
    const { rig, bust, tell } = filled(20);
    tell(bust(1, 4));
    rig.report(2, 'filled', 10);
    rig.report(3, 'filled', 4);
    expect(rig.children.map(({ quantity }) => quantity)).toEqual(['10', '10', '4']);
    expect(rig.view).toMatchObject({ state: 'Placed', filledQuantity: '20' });
  });

  it('leave an ended order ended, and tell its portfolio what that has surely counted', () => {
    const { rig, bust, tell } = filled(10);
    tell(bust(1, 4));
    rig.undelivered.add('exposure');
    tell(bust(2, 6));
    expect(rig.view).toMatchObject({ state: 'Placed', filledQuantity: '0', averagePrice: null, settled: true });
    expect(rig.children).toHaveLength(1);
    expect(rig.messages('exposure').at(-1)).toMatchObject({
      finished: true,
      legs: [{ filledQuantity: '0', openQuantity: '0' }],
      counted: [{ filledQuantity: '10' }],
    });
  });

  it("are not needed for a working child's corrected price", () => {
    const rig = new Rig();
    rig.submit();
    rig.report(1, 'working', 5);
    rig.deliver({ ...(rig.reportOf(1, 'working', 5) as ExecutionReport), filledNotional: '50', filledValue: '50' });
    expect(rig.view).toMatchObject({ filledQuantity: '5', averagePrice: '10' });
  });
});
