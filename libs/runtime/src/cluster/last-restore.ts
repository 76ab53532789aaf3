import type { Versioned } from '../records';

/** In the control store of one that came from a backup. */
export const LAST_RESTORE_KEY = 'restore';

/** The outside world may have seen steps after `takenAt` that this store does not have. */
export interface LastRestore extends Versioned {
  /** New for each restore, even of the same backup. */
  readonly id: string;
  readonly takenAt: string;
}
