import type { Exchange } from '../evidence';
import { hasEnded, type Check, type Child, type Ledger } from '../ledger';

interface GuardState {
  readonly position: { readonly kills: readonly { portfolio: string | null; generation: number }[] };
}

/** Once a shard has stored a kill, nothing older trades there; once it is acknowledged, that is so everywhere. */
export function killCheck(ledger: Ledger): Check {
  const guards = new Map<string, GuardState>();
  function checkChild(shard: string, { sent, leg }: Child, what: string): void {
    const kills = guards.get(shard)?.position.kills ?? [];
    const covers = (portfolio: string | null) => portfolio === null || portfolio === sent.portfolio;
    const generation = leg === 'open' ? ledger.parents.get(sent.parentId)!.state.context.generation : sent.generation;
    if (kills.some((kill) => covers(kill.portfolio) && kill.generation > generation))
      ledger.find('kill', `${sent.id} ${what} after ${shard} had stored a kill`);
  }
  return {
    onStep({ shard, step, sent, fills }) {
      if (step.actor.startsWith('guard/') && step.state) guards.set(shard, step.state as GuardState);
      for (const child of sent) checkChild(shard, child, 'was sent');
      for (const { child } of fills) checkChild(shard, child, 'filled');
    },
    atEnd() {
      const { exchanges } = ledger.evidence;
      for (const kill of exchanges) if (kill.operation === 'risk.kill' && kill.answer?.ok) checkAnswers(ledger, kill);
    },
  };
}

function checkAnswers(ledger: Ledger, kill: Exchange): void {
  const { exchanges } = ledger.evidence;
  const lift = exchanges.find(({ operation, sentAt }) => operation === 'risk.lift' && sentAt >= kill.answeredAt);
  const caught = new Set<string>();
  for (const { operation, sentAt, answeredAt, answer } of exchanges) {
    const order = answer?.order;
    if (!order || (kill.body.portfolio ?? order.portfolio) !== order.portfolio) continue;
    const isBeforeLift = answeredAt < (lift?.sentAt ?? Infinity);
    if (isBeforeLift) caught.add(order.id);
    if (sentAt <= kill.answeredAt) continue;
    if (operation === 'order.submit' && isBeforeLift) ledger.find('kill', `${order.id} was accepted during a kill`);
    else if (caught.has(order.id) && !hasEnded(order.state))
      ledger.find('kill', `${order.id} was ${order.state} after ${kill.body.requestId} was acknowledged`);
  }
}
