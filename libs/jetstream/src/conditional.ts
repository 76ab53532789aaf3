import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { CONFLICT, type Conflict } from '@tranche/runtime';

const CONFLICT_CODES: readonly number[] = [
  JetStreamApiCodes.StreamWrongLastSequence,
  // A replicated stream answers this while another conditional write to the subject is undecided.
  JetStreamApiCodes.StreamWrongLastSequenceUnknown,
];

export function asConflict(error: unknown): Conflict {
  if (error instanceof JetStreamApiError && CONFLICT_CODES.includes(error.code)) return CONFLICT;
  throw error;
}
