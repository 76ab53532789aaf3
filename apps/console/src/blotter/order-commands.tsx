import type { Reply } from '@tranche/contracts';
import type { OrderRow, Outcomes } from '@tranche/node/console-protocol';
import { useState, type ReactNode } from 'react';
import { randomId } from '../data/api';
import { counted, dateAndClock } from '../data/figures';
import { marketDay } from '../data/stream';
import { typedNumber, typedTime } from '../data/typed';
import { command } from '../data/use-read';
import { dialog } from '../ui/dialog';
import { FormDialog, type FormField } from '../ui/form-dialog';
import { useKeys } from '../ui/keys';
import { notify } from '../ui/notices';
import { Button } from '../ui/parts';
import { isLive } from './view';

const IDS_AT_ONCE = 200;
const IDS_NAMED = 8;

export type Target = Pick<OrderRow, 'id' | 'state' | 'quantity' | 'notional' | 'limitPrice' | 'endTime'> & {
  readonly algo: string;
};
type Verb = 'Pause' | 'Resume' | 'Amend' | 'Terminate';

const PAST: Record<Verb, string> = { Pause: 'Paused', Resume: 'Resumed', Amend: 'Amended', Terminate: 'Terminated' };
const APPLIES: Record<Verb, (order: Target) => boolean> = {
  Pause: ({ state }) => state === 'Init' || state === 'Placing',
  Resume: ({ state }) => state === 'Pause',
  Amend: isLive,
  Terminate: isLive,
};

const nameOf = (targets: readonly Target[]): string =>
  targets.length === 1 ? targets[0]!.id : counted(targets.length, 'order');

/** A refusal if no order took the command. If only some did, a notice names the others. */
async function give(verb: Verb, targets: readonly Target[], fields: object = {}): Promise<Reply<object>> {
  const problems: Outcomes['problems'][number][] = [];
  for (let start = 0; start < targets.length; start += IDS_AT_ONCE) {
    const ids = targets.slice(start, start + IDS_AT_ONCE).map(({ id }) => id);
    const reply = await command<Outcomes>(`order.${verb.toLowerCase()}`, { ...fields, ids, requestId: randomId() });
    problems.push(...(reply.ok ? reply.problems : ids.map(() => reply.error)));
  }
  const failed = targets.filter((_, index) => problems[index]);
  const error = problems.find(Boolean);
  if (failed.length === targets.length) return { ok: false, error: error! };
  notify(`${PAST[verb]} ${nameOf(targets.filter((_, index) => !problems[index]))}`);
  if (error) notify(`Not ${PAST[verb].toLowerCase()}: ${listOf(failed)}. ${failed[0]!.id}: ${error.message}`, 'failed');
  return { ok: true };
}

function listOf(targets: readonly Target[]): string {
  const named = targets.slice(0, IDS_NAMED).map(({ id }) => id);
  return named.join(', ') + (targets.length > IDS_NAMED ? ` and ${targets.length - IDS_NAMED} more` : '');
}

function Confirm({ verb, targets }: { verb: Verb; targets: readonly Target[] }): ReactNode {
  const [flatten, setFlatten] = useState(true);
  const isFinal = verb === 'Terminate';
  const canFlatten = isFinal && targets.some(({ algo }) => algo === 'arbitrage');
  const send = (): Promise<Reply<object>> => give(verb, targets, canFlatten ? { flatten } : {});
  return (
    <FormDialog title={`${verb} ${nameOf(targets)}?`} action={verb} tone={isFinal ? 'danger' : 'primary'} send={send}>
      {targets.length > 1 && <p>{listOf(targets)}</p>}
      {isFinal && (
        <p className="muted">Working children are cancelled, and what has filled stays. This cannot be undone.</p>
      )}
      {canFlatten && (
        <label className="check">
          <input type="checkbox" checked={flatten} onChange={() => setFlatten(!flatten)} />
          Close what arbitrage holds
        </label>
      )}
    </FormDialog>
  );
}

function Amend({ targets }: { targets: readonly Target[] }): ReactNode {
  const only = targets.length === 1 ? targets[0] : undefined;
  const fields: FormField[] = [
    ...(targets.every((it) => it.quantity) ? [{ name: 'quantity', label: 'Quantity', initial: only?.quantity }] : []),
    ...(targets.every((it) => it.notional) ? [{ name: 'notional', label: 'Notional', initial: only?.notional }] : []),
    { name: 'limitPrice', label: 'Limit price', initial: only?.limitPrice },
    { name: 'endTime', label: 'End time (UTC)', initial: only && dateAndClock(only.endTime), isWide: true },
  ].map((field) => ({ ...field, placeholder: 'unchanged' }));
  function send(changed: Readonly<Record<string, string>>): Promise<Reply<object>> {
    const typed = Object.entries(changed).map(
      ([name, text]) => [name, name === 'endTime' ? typedTime(text, marketDay()) : typedNumber(text)] as const,
    );
    return give('Amend', targets, Object.fromEntries(typed));
  }
  return (
    <FormDialog title={`Amend ${nameOf(targets)}`} action="Amend" fields={fields} send={send}>
      {!only && <p>{listOf(targets)}</p>}
    </FormDialog>
  );
}

/** Buttons and keys for the given orders. Only pausing or resuming a single order needs no confirmation. */
export function OrderCommands({ orders }: { orders: readonly Target[] }): ReactNode {
  const actions = (Object.keys(APPLIES) as Verb[]).map((verb) => {
    function act(): void {
      const targets = orders.filter(APPLIES[verb]);
      if (verb === 'Amend') dialog.set(<Amend targets={targets} />);
      else if (verb === 'Terminate' || orders.length > 1) dialog.set(<Confirm verb={verb} targets={targets} />);
      else
        void give(verb, targets).then(
          (reply) => reply.ok || notify(`${verb} ${nameOf(targets)}: ${reply.error.message}`, 'failed'),
        );
    }
    return { verb, key: verb[0]!, act: orders.some(APPLIES[verb]) ? act : undefined };
  });
  useKeys(Object.fromEntries(actions.map(({ key, act }) => [key.toLowerCase(), act])));
  return actions.map(({ verb, key, act }) => (
    <Button key={verb} shortcut={key} onClick={act} disabled={!act}>
      {verb}
    </Button>
  ));
}
