// What a module of the user's own factors imports. It loads no library.
export * from './definition';
export type { BookSide, LevelSums, Snapshot, Trade } from './inputs';
export * from './rolling';
