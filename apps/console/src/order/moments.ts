import type { Execution, ExecutionReport, Grant, Hold } from '@tranche/contracts';
import type { ChildView, HistoryStep } from '@tranche/engine';
import type { OrderState, SubmitCommand } from '@tranche/orders';
import { figure, inWords } from '../data/figures';

/** A step with the order as it was on either side of it. */
export interface Moment {
  readonly number: number;
  readonly step: HistoryStep;
  readonly before?: OrderState;
  readonly after?: OrderState;
}

export function momentsOf(steps: readonly HistoryStep[]): Moment[] {
  let after: OrderState | undefined;
  return steps.map((step, index) => ({ number: index + 1, step, before: after, after: (after = step.state ?? after) }));
}

export const changesState = ({ before, after }: Moment): boolean => before?.value !== after?.value;

export const isCommand = ({ step }: Moment): boolean =>
  ['submit', 'pause', 'resume', 'terminate', 'amend', 'killed'].includes(step.input.type);

function operatorOf({ step: { input } }: Moment): string | undefined {
  return ((input['request'] as SubmitCommand['request'] | undefined) ?? input)['operator'] as string | undefined;
}

const reportOf = ({ input }: HistoryStep): ExecutionReport | undefined =>
  input.type === 'report' ? (input as unknown as ExecutionReport) : undefined;

export const childName = (id: string): string => `#${id.slice(id.lastIndexOf('_') + 1)}`;

function inputWords({ step }: Moment): string | undefined {
  const { type, ...fields } = step.input;
  const report = reportOf(step);
  if (report) {
    const [first] = report.fills;
    const more = report.fills.length > 1 ? ` and ${report.fills.length - 1} more` : '';
    if (first) return `${childName(report.childId)} filled ${figure(first.quantity)} at ${figure(first.price)}${more}`;
    return [`${childName(report.childId)} ${report.status}`, report.reason].filter(Boolean).join(': ');
  }
  if (type === 'grant') {
    const { refused } = fields as Partial<Grant>;
    return refused ? `Risk refused: ${refused.message}` : 'Risk granted';
  }
  if (type === 'hold')
    return (fields as Partial<Hold>).reason ? `Held: ${String(fields['reason'])}` : 'Not held by risk';
  if (type === 'amend') {
    const terms = ['quantity', 'notional', 'limitPrice', 'endTime'].filter((name) => fields[name] !== undefined);
    return `Amend ${terms.map((name) => `${inWords(name).toLowerCase()} to ${String(fields[name])}`).join(', ')}`;
  }
  return ['market', 'wake'].includes(type) ? undefined : inWords(type);
}

/** One line: what came in, and what the order did about it. */
export function summaryOf(moment: Moment): string {
  const { step, before, after } = moment;
  const wasCancelling = new Set(before?.context.children.flatMap(({ id, cancelling }) => (cancelling ? id : [])));
  const cancels = after?.context.children.filter(({ id, cancelling }) => cancelling && !wasCancelling.has(id)) ?? [];
  const events = (step.events ?? []).map((event) => {
    if (event.type === 'alert') return event.message;
    if (event.type !== 'child' || event.child.closedAt) return undefined;
    return `sent ${childName(event.child.id)} ${event.child.side} ${figure(event.child.quantity)} at ${figure(event.child.price)}`;
  });
  const waitingFor = after?.context.waitingFor;
  const words = [
    [inputWords(moment), operatorOf(moment)].filter(Boolean).join(' by '),
    cancels.length > 0 && `cancelling ${cancels.map(({ id }) => childName(id)).join(', ')}`,
    ...events,
    waitingFor && waitingFor !== before?.context.waitingFor && `waiting for ${waitingFor}`,
  ];
  const line = words.filter(Boolean).join(' · ') || (step.input.type === 'market' ? 'Market moved' : 'Timer');
  return line.charAt(0).toUpperCase() + line.slice(1);
}

export interface Fill extends Execution {
  readonly child: ChildView | undefined;
  readonly childId: string;
}

/** The children and fills that the given steps show, oldest first. */
export function tradingOf(moments: readonly Moment[]): { children: ChildView[]; fills: Fill[] } {
  const children = new Map<string, ChildView>();
  const versions = new Map<string, number>();
  const fills: Fill[] = [];
  for (const { step } of moments) {
    for (const event of step.events ?? []) if (event.type === 'child') children.set(event.child.id, event.child);
    const report = reportOf(step);
    // Reports can come twice.
    if (!report || report.version <= (versions.get(report.childId) ?? -1)) continue;
    const { childId, version, filledQuantity } = report;
    const child = children.get(childId);
    versions.set(childId, version);
    if (child) children.set(childId, { ...child, filledQuantity });
    for (const fill of report.fills) fills.push({ ...fill, child, childId });
  }
  return { children: [...children.values()], fills };
}
