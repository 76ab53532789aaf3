export { systemClock } from './clock';
export * from './names';
export { JetStreamSeries } from './series';
export * from './store';
export * from './archive/archive-journal';
export * from './archive/archived-history';
export * from './backup/back-up';
export { openBackup } from './backup/folder';
export * from './backup/restore';
