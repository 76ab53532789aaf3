import type { Check, Ledger } from '../ledger';

const MAX_REJECTS_IN_A_ROW = 5;

/** After a reject an order waits before it sends again, and after several in a row it pauses and says why. */
export function rejectCheck(ledger: Ledger): Check {
  const streaks = new Map<string, Map<string, { count: number; at: number }>>();
  return {
    onStep({ parent, before, input, heard, sent, step }) {
      if (!parent) return;
      const { value, context } = parent.state;
      if (input.type === 'resume' && before?.value === 'Pause') streaks.delete(parent.id);
      const byLeg = streaks.get(parent.id) ?? new Map<string, { count: number; at: number }>();
      if (heard?.report.status === 'rejected') {
        const count = (byLeg.get(heard.child.leg)?.count ?? 0) + 1;
        streaks.set(parent.id, byLeg.set(heard.child.leg, { count, at: step.time }));
        if (count >= MAX_REJECTS_IN_A_ROW && before?.value === 'Placing') {
          if (value === 'Placing' || (value === 'Pause' && !context.reason?.includes(heard.report.reason!)))
            ledger.find('rejects', `${parent.id} did not pause with the reason after ${count} rejects in a row`);
        }
      } else if (heard) byLeg.delete(heard.child.leg);
      for (const child of sent) {
        if (byLeg.get(child.leg)?.at === step.time)
          ledger.find('rejects', `${child.sent.id} followed a reject without backing off`);
      }
    },
  };
}
