export const SUBJECT_PREFIX = 'tranche';
export const EVENTS_PREFIX = `${SUBJECT_PREFIX}.events`;
export const ORDERS_BUCKET = 'TRANCHE_ORDERS';

/** Far above any real order, and far below what would stall a node. */
export const MAX_REQUEST_BYTES = 16_384;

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
