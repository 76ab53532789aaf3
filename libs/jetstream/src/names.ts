/** Everything under this prefix is for nodes alone. */
export const INTERNAL_PREFIX = '_TRANCHE';
export const NODE_INBOX_PREFIX = `${INTERNAL_PREFIX}.inbox`;
export const JOURNAL_STREAM = 'TRANCHE_JOURNAL';
export const CONTROL_BUCKET = 'TRANCHE_CONTROL';
export const SERIES_STREAM = 'TRANCHE_FACTORS';
export const SERIES_PREFIX = `${INTERNAL_PREFIX}.series`;

export function journalSubject(shard: string): string {
  return `${INTERNAL_PREFIX}.journal.${shard}`;
}

export function bucketStream(bucket: string): string {
  return `KV_${bucket}`;
}

/** A key's subject is this and the key. */
export function bucketPrefix(bucket: string): string {
  return `$KV.${bucket}.`;
}

/** In the journal stream's metadata: tells one store's positions from another's. */
export const STORE_ID = 'tranche.store';
/** In the control bucket's metadata, until a restore has finished. */
export const RESTORE_ID = 'tranche.restoring';

export const ALERTS_STREAM = 'TRANCHE_ALERTS';
export const alertSubject = (id: string): string => `${INTERNAL_PREFIX}.alerts.${id}`;
export const acknowledgementSubject = (id: string): string => `${INTERNAL_PREFIX}.acknowledged.${id}`;
