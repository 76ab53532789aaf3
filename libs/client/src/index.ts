export * from './client';
export * from './connection';
export * from './errors';
export type * from './monitoring';
export type * from './operations';
