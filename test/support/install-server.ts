import { findNatsServer } from '@tranche/nats-server';

/** Runs before any test, since a first install takes longer than a test may. */
export async function setup(): Promise<void> {
  await findNatsServer(console);
}
