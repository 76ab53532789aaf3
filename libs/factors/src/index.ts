export * from './api';
export { checkFactor, columnsOf, factorsOf, withOwnFactors } from './catalogue';
export { startOfMinute } from './minutes';
export { Pipeline, type ClosedBar } from './pipeline';
