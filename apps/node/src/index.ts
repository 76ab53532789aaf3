export * from './http/open-http';
export * from './join-cluster';
export * from './node';
export * from './replay';
