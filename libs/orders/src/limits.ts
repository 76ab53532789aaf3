import { DAY, SECOND, type Micros } from '@tranche/contracts';

export const MAX_WINDOW_DAYS = 31;
export const MAX_WINDOW: Micros = MAX_WINDOW_DAYS * DAY;
export const MAX_SLICES = 100_000;
/** For each leg. An order is journalled whole at each step, so what it holds is bounded. */
export const MAX_WORKING_CHILDREN = 16;
/** Characters of JSON that a user's algorithm may remember. */
export const MAX_MEMORY_LENGTH = 16_384;
/** Characters kept of a reason, a warning or an alert that an algorithm gives. */
export const MAX_NOTE_LENGTH = 500;
export const REJECTS_BEFORE_PAUSE = 5;
/** How long hedges and closing orders go on after an order's end. */
export const OVERTIME: Micros = 60 * SECOND;
