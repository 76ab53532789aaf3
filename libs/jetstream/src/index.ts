export { systemClock } from './clock';
export * from './names';
export * from './store';
