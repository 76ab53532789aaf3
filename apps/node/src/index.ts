export { endpointsFrom } from './delivery/endpoints';
export * from './console/open-console';
export * from './http/open-http';
export * from './join-cluster';
export * from './live-feed';
export * from './node';
export * from './replay';
