export { assertListedOnce } from '../find-files';
export { assertLogsListedOnce, readFixLog } from './fix-log';
export { readLimits, readSectors } from './monitoring-tables';
export { readQuotes } from './read-quotes';
export { readTrades, type TradeSink } from './read-trades';
export { sumTrades, type SumOptions } from './sum-trades';
