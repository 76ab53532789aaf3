export * from './api';
export { checkFactor, columnsOf, factorsOf, withOwnFactors } from './catalogue';
export { startOfMinute } from './minutes';
export { Pipeline, type ClosedBar } from './pipeline';
export { createFactorKind, FactorActor, FACTORS_KIND, failureText, type FactorMessage } from './factor-actor';
export { SERIES_KIND, seriesOutboxKind, type SeriesMessage } from './series-outbox';
