import { idSchema, labelSchema, toIso, type AlertEvent, type TradingEvent } from '@tranche/contracts';
import type { Outlet } from '@tranche/runtime';
import * as z from 'zod';

const MAX_PAGE = 200;

export interface Acknowledgement {
  readonly operator: string;
  /** On the wall clock, also under replay. */
  readonly at: string;
}

export interface Alert extends Omit<AlertEvent, 'time'> {
  /** Its shard, journal position and place in that record, so it is the same however often it is read. */
  readonly id: string;
  readonly time: string;
  readonly acknowledged?: Acknowledgement;
}

export const ALERT_SCHEMAS = {
  'alerts.list': z.strictObject({
    code: labelSchema.optional(),
    unacknowledged: z.boolean().default(false),
    /** Pages go back in time; give the `earlier` of the page before. */
    earlier: z.int().positive().optional(),
    limit: z.int().min(1).max(MAX_PAGE).default(50),
  }),
  'alerts.ack': z.strictObject({ id: idSchema, operator: labelSchema, requestId: labelSchema.optional() }),
};
export type AlertQuery = z.output<(typeof ALERT_SCHEMAS)['alerts.list']>;

export interface AlertPage {
  /** Newest first. */
  readonly alerts: readonly Alert[];
  /** Present while there may be more. */
  readonly earlier?: number;
}

export interface AlertStore {
  /** Does nothing for an id that it has. */
  add(alert: Alert): Promise<void>;
  list(query: AlertQuery): Promise<AlertPage>;
  /** The first acknowledgement stands. Undefined where there is no such alert. */
  acknowledge(id: string, acknowledgement: Acknowledgement): Promise<Alert | undefined>;
}

/** Copies the alerts of every kind of actor from the journal to the store, in order. */
export function alertOutlet(store: AlertStore): Outlet<Alert> {
  return {
    purpose: 'store an alert',
    pick(steps, { shard, position }) {
      const alerts: Alert[] = [];
      for (const { events } of steps) {
        if (events === undefined) continue;
        for (const event of events as readonly TradingEvent[]) {
          if (event.type === 'alert')
            alerts.push({ id: `${shard}-${position}-${alerts.length}`, ...event, time: toIso(event.time) });
        }
      }
      return alerts;
    },
    async deliver(alerts) {
      for (const alert of alerts) await store.add(alert);
    },
  };
}
