export { Broker, type BrokerContext, type BrokerMessage } from './broker';
export * from './fix';
export type { BrokerRow, BrokerState } from './stored';
export { withBrokers } from './venue-kind';
