import { MINUTE } from '@tranche/contracts';
import type { Progress, Window } from './series';
import { revive, store, type Layout, type Stored } from './storable';

// A series' progress is journalled with every frame that has a row of it. So it has no names, and counts in minutes.
type StoredWindow = [end: number, volume: Stored, amount: Stored, count: number, ...states: Stored[]];
type StoredProgress = [trades: number, snapshots: number, lastSnapshotOf: number, ...windows: StoredWindow[]];

/** By factor. */
export type Layouts = readonly (Layout | undefined)[];

export function storeProgress({ passed, lastSnapshotOf, windows }: Progress, layouts: Layouts): Stored {
  const stored: StoredProgress = [passed[0] / MINUTE, passed[1] / MINUTE, lastSnapshotOf / MINUTE];
  for (const { end, volume, amount, count, states } of windows) {
    const window: StoredWindow = [end / MINUTE, store(volume), store(amount), count];
    states.forEach((state, index) => window.push(store(state, layouts[index])));
    stored.push(window);
  }
  return stored;
}

export function reviveProgress(stored: Stored, layouts: Layouts): Progress {
  const [trades, snapshots, lastSnapshotOf, ...windows] = stored as StoredProgress;
  const reviveWindow = ([end, volume, amount, count, ...states]: StoredWindow): Window => ({
    end: end * MINUTE,
    volume: revive(volume) as number,
    amount: revive(amount) as number,
    count,
    states: states.map((state, index) => revive(state, layouts[index])),
  });
  return {
    windows: windows.map(reviveWindow),
    passed: [trades * MINUTE, snapshots * MINUTE],
    lastSnapshotOf: lastSnapshotOf * MINUTE,
  };
}
