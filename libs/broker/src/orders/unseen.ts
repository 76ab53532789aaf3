import { orderAddress, type Micros, type VenueMessage } from '@tranche/contracts';
import { cancelledUnseen } from '@tranche/matching';
import type { BrokerStep, UnseenRow } from '../stored';

const keyOf = (id: string): string => `unseen ${id}`;

/** Ids whose cancel overtook their child. Each stays closed until the child would be refused as late. */
export class UnseenChildren {
  private readonly sendBy = new Map<string, Micros>();

  has(id: string): boolean {
    return this.sendBy.has(id);
  }

  load({ id, sendBy }: UnseenRow): void {
    this.sendBy.set(id, sendBy);
  }

  close({ childId, parentId, sendBy }: Extract<VenueMessage, { type: 'cancel' }>, step: BrokerStep): void {
    for (const [id, until] of this.sendBy) {
      if (until >= step.time) break;
      this.sendBy.delete(id);
      step.remove(keyOf(id));
    }
    const row: UnseenRow = { kind: 'unseen', id: childId, sendBy };
    this.load(row);
    step.put(keyOf(childId), row);
    step.send(orderAddress(parentId), childId, cancelledUnseen(childId, step.time));
  }
}
