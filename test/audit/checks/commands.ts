import type { OrderState } from '@tranche/orders';
import type { Exchange } from '../evidence';
import { exact, sum, text } from '../exact';
import { hasEnded, openingChildren, type Check, type Ledger, type Moment, type Parent } from '../ledger';

/** An order after one step, in as much as a command can change or a reply can show. */
interface Version {
  readonly exists: boolean;
  readonly state: string;
  readonly size: string;
  readonly limitPrice?: string;
  readonly endAt: number;
  readonly filled: string;
  /** The command that made this step do what it did. */
  readonly cause?: string;
}

const micros = (iso: string): number => Date.parse(iso) * 1_000 + Number(/\.\d{3}(\d{3})/.exec(iso)?.[1] ?? 0);
const termsOf = ({ context: { terms } }: OrderState) => `${terms.size} ${terms.limitPrice} ${terms.endAt}`;

/** No acknowledged command is lost or undone, no refused one takes effect, and every reply shows a stored state. */
export function commandCheck(ledger: Ledger): Check {
  const histories = new Map<string, Version[]>();
  const lastAsked = new Map<string, string | undefined>();

  /** A submit and an amendment take effect in a later step than the one that took them. */
  function causeOf({ parent, before, input }: Moment): string | undefined {
    const { id, state } = parent!;
    const mayWait = input.type === 'submit' || input.type === 'amend';
    if (mayWait) lastAsked.set(id, input.requestId);
    if (!before || state.context.admission) return undefined;
    if (before.context.admission || termsOf(before) !== termsOf(state)) return lastAsked.get(id);
    const [from, to] = [before.value, state.value];
    if (from === to) return undefined;
    if (hasEnded(from) || (from === 'Pause' && !hasEnded(to) && input.type !== 'resume'))
      ledger.find('command', `${id} went from ${from} to ${to} unasked`);
    const isAsked = { pause: to === 'Pause', resume: from === 'Pause', terminate: to === 'Terminate' }[input.type!];
    return isAsked && !state.context.reason && (to === 'Terminate' || !hasEnded(to)) ? input.requestId : undefined;
  }

  return {
    onStep(moment) {
      if (!moment.parent) return;
      const { id, state } = moment.parent;
      const { admission, terms, filled } = state.context;
      const history = histories.get(id) ?? [];
      histories.set(id, history);
      history.push({
        ...terms,
        exists: !admission,
        state: state.value,
        filled: filled.open?.filledQuantity ?? '0',
        cause: causeOf(moment),
      });
    },
    atEnd() {
      const byOrder = new Map<string, Exchange[]>([...histories.keys()].map((id) => [id, []]));
      for (const exchange of ledger.evidence.exchanges) {
        const { id } = exchange.body;
        if (id) byOrder.set(id, [...(byOrder.get(id) ?? []), exchange]);
      }
      for (const [id, exchanges] of byOrder) {
        checkCauses(ledger, id, exchanges, histories.get(id) ?? []);
        checkReplies(ledger, id, exchanges, histories.get(id) ?? []);
      }
    },
  };
}

/** Commands take effect in the order given, each at most once. */
function checkCauses(ledger: Ledger, id: string, exchanges: readonly Exchange[], history: readonly Version[]): void {
  let next = 0;
  for (const { cause } of history) {
    if (cause === undefined) continue;
    const index = exchanges.findIndex(({ body }) => body.requestId === cause);
    const answer = exchanges[index]?.answer;
    if (index < next) ledger.find('command', `${cause} took effect on ${id} again, or after a later command`);
    else if (answer?.error)
      ledger.find('command', `${cause} took effect on ${id}, but was refused: ${answer.error.message}`);
    next = Math.max(next, index + 1);
  }
}

function checkReplies(ledger: Ledger, id: string, exchanges: readonly Exchange[], history: readonly Version[]): void {
  let reached = 0;
  for (const exchange of exchanges) {
    const { operation, body, answer } = exchange;
    const name = `${operation} ${body.requestId ?? id}`;
    // Only a read of a finished order rests on the store's word alone, so only that may be out of date.
    if (answer?.error?.code === 'not_found' && operation !== 'order.get')
      ledger.find('command', `${name} did not find an order that was acknowledged`);
    const view = answer?.order;
    if (!view) continue;
    const shown = history.findIndex(
      (version, index) =>
        index >= reached &&
        version.exists &&
        version.state === view.state &&
        version.size === (view.quantity ?? view.notional) &&
        version.limitPrice === view.limitPrice &&
        version.endAt === micros(view.endTime) &&
        version.filled === view.filledQuantity,
    );
    if (shown < 0)
      ledger.find('command', `${name} was answered with a state that is lost, or older than one shown before`);
    else if (!hasTakenEffect(exchange, history, reached, shown))
      ledger.find('command', `${name} was acknowledged and is lost`);
    reached = Math.max(reached, shown);
    if (view.settled) checkFinalFigure(ledger, ledger.parents.get(id), view.filledQuantity);
  }
}

/** The answer to a retry may show a later state, so any state since the answer before will do. */
function hasTakenEffect({ operation, body }: Exchange, history: readonly Version[], from: number, to: number): boolean {
  return history.slice(from, to + 1).some(({ state, size, limitPrice, endAt, cause }) => {
    if (operation === 'order.pause') return state === 'Pause' || hasEnded(state);
    if (operation === 'order.terminate') return state === 'Terminate';
    if (operation === 'order.resume') return state !== 'Pause';
    if (operation !== 'order.amend' || cause === body.requestId) return true;
    const isAsAsked = (asked: string | undefined, now = '0') => asked === undefined || exact(asked) === exact(now);
    const endsAsAsked = body.endTime === undefined || micros(body.endTime) === endAt;
    return isAsAsked(body.quantity ?? body.notional, size) && isAsAsked(body.limitPrice, limitPrice) && endsAsAsked;
  });
}

function checkFinalFigure(ledger: Ledger, parent: Parent | undefined, shown: string): void {
  const filled = sum(parent ? openingChildren(parent) : [], ({ venue }) => venue.quantity);
  if (parent && filled !== exact(shown))
    ledger.find('fill count', `${parent.id} was shown as settled with ${shown} filled, and not ${text(filled)}`);
}
