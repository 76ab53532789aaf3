import type { Plan } from '@tranche/node/console-protocol';
import { useMemo, type ReactNode } from 'react';
import { clock, isoOf } from '../data/figures';
import { scheduleSeries } from '../order/order-charts';
import { Chart } from '../ui/chart';
import { Empty } from '../ui/parts';
import { TimeGrid } from '../ui/time-grid';

export function Preview({ plan }: { plan: Plan | undefined }): ReactNode {
  const series = useMemo(
    () =>
      plan && [
        {
          ...scheduleSeries(new TimeGrid(plan.startAt / 1e6, plan.endAt / 1e6), plan),
          draw: 'steps',
          tone: 'accent',
        } as const,
      ],
    [plan],
  );
  const window = plan && `${clock(isoOf(plan.startAt / 1e6))} – ${clock(isoOf(plan.endAt / 1e6))}`;
  return (
    <section className="preview">
      <h3>
        Schedule <span className="muted">{window}</span>
      </h3>
      {series && plan?.steps.length ? (
        <Chart label="Share of the order that is due by each time" series={series} />
      ) : (
        <Empty title={plan ? 'No fixed schedule' : 'No preview yet'}>
          {plan ? 'This algorithm follows the market, not the clock.' : 'It shows once the ticket is complete.'}
        </Empty>
      )}
    </section>
  );
}
