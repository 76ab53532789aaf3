import { refusal, type Refusal } from '@tranche/contracts';
import type { Outcome } from '@tranche/runtime';

export function unavailable(reason: string): Refusal {
  return refusal('unavailable', `${reason}; the outcome is unknown, and a retry with the same requestId is safe`);
}

export function refusalOf(outcome: Exclude<Outcome, { kind: 'answered' }>): Refusal {
  if (outcome.kind === 'overloaded')
    return refusal('overloaded', `${outcome.reason ?? 'too many commands are waiting'}; nothing was done`);
  return unavailable(outcome.kind === 'unknown' ? outcome.reason : 'the shard is changing hands');
}
