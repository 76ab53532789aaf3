export * from './join-cluster';
export * from './node';
export * from './replay';
