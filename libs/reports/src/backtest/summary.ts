import { toIso, type Problem } from '@tranche/contracts';
import type { OrderView } from '@tranche/orders';
import type { PositionView } from '@tranche/risk';
import { notesOf } from './notes';
import type { BacktestInput, BacktestRun } from './run';

export interface CommandPlace {
  /** Its place in the scenario, from 1. */
  readonly command: number;
  readonly name: string;
  readonly id?: string;
}

export type PositionRow = PositionView & { readonly portfolio: string };

/** What `--json` prints, and what the text summary and the report are drawn from. */
export interface BacktestSummary {
  readonly scenario: string;
  readonly seed: number;
  readonly data: {
    readonly events: number;
    readonly from: string | null;
    readonly to: string | null;
    readonly skipped: Readonly<Record<string, number>>;
  };
  readonly children: number;
  readonly fills: number;
  readonly orders: readonly (OrderView & { readonly fillCount: number })[];
  readonly positions: readonly PositionRow[];
  readonly refused: readonly (CommandPlace & Problem)[];
  readonly warnings: readonly (CommandPlace & { readonly message: string })[];
  readonly alerts: readonly {
    readonly time: string;
    readonly code: string;
    readonly message: string;
    readonly orderId?: string;
    readonly portfolio?: string;
  }[];
  readonly notes: readonly string[];
}

export function summaryOf(run: BacktestRun): BacktestSummary {
  const { name, setup, data, result } = run;
  const fillCounts = new Map<string, number>();
  for (const { parentId } of result.fills) fillCounts.set(parentId, (fillCounts.get(parentId) ?? 0) + 1);
  const [from = null, to = null] = [data.firstTime, data.lastTime].map((time) => (time === null ? null : toIso(time)));
  return {
    scenario: name,
    seed: setup.seed,
    data: { events: data.eventCount, from, to, skipped: data.skipped },
    children: result.children.length,
    fills: result.fills.length,
    orders: result.orders.map((order) => ({ ...order, fillCount: fillCounts.get(order.id) ?? 0 })),
    positions: result.portfolios.flatMap((it) => it.positions.map((held) => ({ portfolio: it.name, ...held }))),
    refused: result.replies.flatMap((reply, index) => (reply.ok ? [] : { ...placeOf(run, index), ...reply.error })),
    warnings: result.replies.flatMap((reply, index) =>
      ((reply as { warnings?: string[] }).warnings ?? []).map((message) => ({ ...placeOf(run, index), message })),
    ),
    alerts: result.alerts.map(({ type, time, ...alert }) => ({ time: toIso(time), ...alert })),
    notes: notesOf(run),
  };
}

export function placeOf({ commands }: BacktestInput, index: number): CommandPlace {
  const { name, body } = commands[index]!;
  const id = (body as { id?: unknown } | null)?.id;
  return { command: index + 1, name, id: typeof id === 'string' ? id.slice(0, 64) : undefined };
}
