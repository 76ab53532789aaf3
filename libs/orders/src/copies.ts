import type { Order, WorkingChild } from './order';

// Spelt out, so that every copy has one shape whichever fields are set. A spread is several times slower.

export function copyOf(order: Readonly<Order>): Order {
  return {
    request: order.request,
    terms: order.terms,
    submittedAt: order.submittedAt,
    generation: order.generation,
    admission: order.admission,
    submitKey: order.submitKey,
    warnings: order.warnings,
    lastCommand: order.lastCommand,
    reason: order.reason,
    faulted: order.faulted,
    endedAt: order.endedAt,
    childCount: order.childCount,
    children: order.children,
    filled: order.filled,
    corrected: order.corrected,
    counted: order.counted,
    exhausted: order.exhausted,
    displaced: order.displaced,
    setbacks: order.setbacks,
    pace: order.pace,
    offsets: order.offsets,
    holding: order.holding,
    keepsPosition: order.keepsPosition,
    lastFillAt: order.lastFillAt,
    memory: order.memory,
    wakeAt: order.wakeAt,
    triggers: order.triggers,
    waitingFor: order.waitingFor,
    exposureVersion: order.exposureVersion,
    ask: order.ask,
    allowance: order.allowance,
    hold: order.hold,
    amendment: order.amendment,
    accepted: order.accepted,
    refused: order.refused,
    arrival: order.arrival,
    departure: order.departure,
  } satisfies Record<keyof Order, unknown>;
}

export function copyOfChild(child: WorkingChild): { -readonly [Field in keyof WorkingChild]: WorkingChild[Field] } {
  return {
    id: child.id,
    leg: child.leg,
    price: child.price,
    quantity: child.quantity,
    timeInForce: child.timeInForce,
    sentAt: child.sentAt,
    expiresAt: child.expiresAt,
    generation: child.generation,
    version: child.version,
    filled: child.filled,
    pollAt: child.pollAt,
    cancelling: child.cancelling,
    cancelRejected: child.cancelRejected,
  } satisfies Record<keyof WorkingChild, unknown>;
}
