import { isDeepStrictEqual } from 'node:util';
import type { OrderState } from '@tranche/orders';
import type { Entry } from '@tranche/runtime';
import type { Check, Ledger } from '../ledger';

/** Each shard's journal is one unbroken line, and so is each actor's history in it. */
export function journalCheck(ledger: Ledger): Check {
  const lastRecords = new Map<string, number>();
  const lastSteps = new Map<string, number>();
  const times = new Map<string, number>();
  return {
    onRecord({ shard, position, record }) {
      if (record.after !== (lastRecords.get(shard) ?? 0))
        ledger.find('journal', `record ${position} of ${shard} follows ${record.after}, and not the record before it`);
      lastRecords.set(shard, position);
      for (const { actor, previous, time } of record.steps) {
        if (previous !== (lastSteps.get(actor) ?? 0))
          ledger.find('journal', `${actor} went on from ${previous} in record ${position}, and not from its last step`);
        if (time < (times.get(shard) ?? 0)) ledger.find('journal', `time went back in record ${position}`);
        times.set(shard, time);
      }
      for (const { actor } of record.steps) lastSteps.set(actor, position);
    },
  };
}

/** Entries never go back, each is a state that the journal holds, and the last is the latest. */
export function entryCheck(ledger: Ledger): Check {
  const { entries } = ledger.evidence;
  const unmatched = new Map<number, [string, Entry<OrderState>][]>();
  for (const [id, written] of entries) {
    written.forEach((entry, index) => {
      if (entry.position < (written[index - 1]?.position ?? 0)) ledger.find('entry', `the entry of ${id} went back`);
      if (entry.position > 0) unmatched.set(entry.position, [...(unmatched.get(entry.position) ?? []), [id, entry]]);
    });
  }
  return {
    onRecord({ position }) {
      for (const [id, { state }] of unmatched.get(position) ?? []) {
        if (!isDeepStrictEqual(state, ledger.parents.get(id)?.state))
          ledger.find('entry', `the entry of ${id} differs from the journal at ${position}`);
      }
      unmatched.delete(position);
    },
    atEnd() {
      for (const [id, { position }] of [...unmatched.values()].flat())
        ledger.find('entry', `the entry of ${id} names record ${position}, which was never stored`);
      for (const { id, state } of ledger.parents.values()) {
        if (!isDeepStrictEqual(entries.get(id)?.at(-1)?.state, state))
          ledger.find('entry', `the entry of ${id} has not caught up`);
      }
    },
  };
}
