export { readLightGbm } from './lightgbm/read-lightgbm';
export type { Model } from './model';
export { withSignalLetters } from './order-letters';
export { createSignalKind, SIGNAL_KIND, signalAddress } from './signal-actor';
export { Strategies } from './strategies';
