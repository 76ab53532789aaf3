import { childCheck } from './checks/children';
import { commandCheck } from './checks/commands';
import { fillCheck } from './checks/fills';
import { killCheck } from './checks/kills';
import { PortfolioCheck } from './checks/portfolios';
import { rejectCheck } from './checks/rejects';
import { restCheck } from './checks/rest';
import { sizeCheck } from './checks/size';
import { entryCheck, journalCheck } from './checks/storage';
import type { Evidence, Finding } from './evidence';
import { Ledger, type Check } from './ledger';

const CHECKS = [
  sizeCheck,
  fillCheck,
  childCheck,
  rejectCheck,
  commandCheck,
  killCheck,
  journalCheck,
  entryCheck,
  restCheck,
];

/** How often each thing happened. A clean audit of a run in which nothing happened proves nothing. */
export type Tally = Record<string, number>;

export interface Verdict {
  readonly findings: readonly Finding[];
  readonly tally: Tally;
}

/** Reads the journal once. It imports only types from the product, so it shares none of its mistakes. */
export async function audit(evidence: Evidence): Promise<Verdict> {
  const ledger = new Ledger(evidence);
  const checks: Check[] = [...CHECKS.map((create) => create(ledger)), new PortfolioCheck(ledger)];
  const tally: Tally = {};
  const count = (name: string): void => void (tally[name] = (tally[name] ?? 0) + 1);
  for await (const item of evidence.journal) {
    count(item.record.owner ? 'take-overs' : 'records');
    if (item.record.restated) count('checkpoint records');
    for (const step of item.record.steps) {
      const moment = ledger.read(item, step);
      for (const check of checks) check.onStep?.(moment);
      for (const { child } of moment.fills)
        count(`fills of ${ledger.parents.get(child.sent.parentId)!.state.context.request.algo.type}`);
      if (moment.heard?.child.heard.isClosed) count(`children ${moment.heard.report.status}`);
      for (const event of (step.events ?? []) as { code?: string }[]) if (event.code) count(`alerts of ${event.code}`);
    }
    for (const check of checks) check.onRecord?.(item);
  }
  for (const check of checks) check.atEnd?.();
  for (const { state } of ledger.parents.values()) count(`orders ${state.context.admission ?? state.value}`);
  for (const { operation, answer } of evidence.exchanges)
    count(`${operation} ${answer?.error?.code ?? (answer ? 'ok' : 'unanswered')}`);
  return { findings: ledger.findings, tally };
}

export function addTally(total: Tally, more: Tally): void {
  for (const [name, count] of Object.entries(more)) total[name] = (total[name] ?? 0) + count;
}

export function formatTally(tally: Tally): string {
  return Object.keys(tally)
    .sort()
    .map((name) => `${String(tally[name]).padStart(10)}  ${name}`)
    .join('\n');
}
