const SUBJECT_PREFIX = 'tranche';
export const EVENTS_PREFIX = `${SUBJECT_PREFIX}.events`;
export const ORDERS_BUCKET = 'TRANCHE_ORDERS';

/** Far above any real order, and far below what would stall a node. */
export const MAX_REQUEST_BYTES = 16_384;

/** Of a request, and of a JSON or YAML file. */
export const MAX_NESTING = 32;

/** The request-reply subject of an operation such as `order.submit`. */
export function requestSubject(operation: string): string {
  return `${SUBJECT_PREFIX}.${operation}`;
}

/** Any name as one subject token: all but letters, digits, `-` and `_` is percent-encoded, so `BRK.B` is `BRK%2EB`. */
export function subjectToken(name: string): string {
  return encodeURIComponent(name).replace(/[.!~*'()]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Where events of one type are published, as in `tranche.events.fill.<order id>`. */
export function eventSubject(type: string, ...names: string[]): string {
  return [EVENTS_PREFIX, type, ...names.map(subjectToken)].join('.');
}

export const LIMITS_BUCKET = 'TRANCHE_LIMITS';

/** A symbol's key in that bucket, where `%` is not allowed: `BRK.B` is `BRK=2EB`. */
export function limitsKey(symbol: string): string {
  return subjectToken(symbol).replaceAll('%', '=');
}

/** Operations that take batches of market input. They may also be published to, with no reply. */
export const INPUT_OPERATIONS: ReadonlySet<string> = new Set(['monitor.fix', 'monitor.quotes', 'monitor.trades']);

/** A batch or a table may fill half of a NATS message. */
export function maxRequestBytes(operation: string): number {
  const isBulk = INPUT_OPERATIONS.has(operation) || operation === 'monitor.sectors' || operation === 'limits.set';
  return isBulk ? 524_288 : MAX_REQUEST_BYTES;
}
