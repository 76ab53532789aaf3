export { ChildChecks, KILLED_REASON } from './child-checks';
export { RateBackstop } from './rate-backstop';
export type { SimulatorContext, SimulatorMessage } from './simulated-venue';
export { createSimulatorKind } from './simulator-kind';
export * from './venue-words';
