export type { Book } from './book';
export { calendarOf, type Calendar } from './calendar';
export { CALENDAR_DATA, type CalendarData, type Session } from './calendar-data';
export type { FeedSnapshot, Follower, Ticks } from './feed';
export { findInstrument, instrumentIn } from './instrument-index';
export { LiveQueue } from './live-queue';
export { Market, type Tick } from './market';
export { TapeWriter, type BookEntry, type Level, type TradeEntry } from './tape-writer';
export { minuteOfDay, timeZoneOf } from './time-zone';
