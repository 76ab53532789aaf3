import { hasEnded, type Check, type Ledger } from '../ledger';

/** In the end every command has its answer, every order has ended, every child is closed and every letter delivered. */
export function restCheck(ledger: Ledger): Check {
  const letters = new Set<string>();
  return {
    onStep({ step }) {
      for (const [slot, letter] of step.outbox ?? []) letters[letter ? 'add' : 'delete'](`"${slot}" of ${step.actor}`);
    },
    atEnd() {
      for (const { operation, body, answer } of ledger.evidence.exchanges)
        if (!answer) ledger.find('stuck', `${operation} ${body.requestId ?? body.id ?? ''} was never answered`);
      for (const { id, state } of ledger.parents.values()) {
        const { admission, waitingFor = 'nothing' } = state.context;
        if (admission !== 'refused' && !hasEnded(state.value))
          ledger.find('stuck', `${id} is still ${admission ?? state.value}, waiting for ${waitingFor}`);
      }
      for (const { sent, venue, heard } of ledger.children.values()) {
        if (!venue.isClosed || !heard.isClosed)
          ledger.find('stuck', `${sent.id} is still working ${venue.isClosed ? 'for its order' : 'at the venue'}`);
      }
      for (const letter of letters) ledger.find('stuck', `the letter ${letter} is still in its outbox`);
    },
  };
}
