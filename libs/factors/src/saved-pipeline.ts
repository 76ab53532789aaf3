import { instrumentKey } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';
import type { Pipeline, Watermarks } from './pipeline';
import type { Past, Progress, Series } from './series';
import { revive, store, type Stored } from './storable';

export interface PipelineState {
  readonly format: 1;
  /** The settings and columns that the rows were computed with. */
  readonly recipe: string;
  readonly marks: Watermarks;
}

const progressKey = ({ instrument }: Series): string => `progress\t${instrumentKey(instrument)}`;
const pastKey = ({ instrument }: Series): string => `past\t${instrumentKey(instrument)}`;

/** Saves what has changed since the last call. */
export function savePipeline(pipeline: Pipeline, recipe: string, step: Step<PipelineState, Stored>): void {
  const { closed, heardAt, gapThrough } = pipeline.marks;
  step.save({ format: 1, recipe, marks: { closed: [...closed], heardAt: [...heardAt], gapThrough } });
  for (const series of pipeline.series) {
    if (series.hasMoved) step.put(progressKey(series), store(series.progress));
    if (series.hasClosed) step.put(pastKey(series), store(series.past));
    series.hasMoved = series.hasClosed = false;
  }
}

/** Under another recipe the stored windows mean nothing: only the record of which bars are out is kept. */
export function restorePipeline(
  pipeline: Pipeline,
  recipe: string,
  { marks, recipe: storedRecipe }: PipelineState,
  rows: ReadonlyMap<string, Stored>,
): void {
  const isSame = recipe === storedRecipe;
  pipeline.marks = { closed: [...marks.closed], heardAt: [...marks.heardAt], gapThrough: marks.gapThrough };
  if (!isSame) pipeline.markGap(Math.max(...marks.heardAt));
  for (const series of pipeline.series) {
    const progress = revive(rows.get(progressKey(series)) ?? null) as Progress | null;
    const past = revive(rows.get(pastKey(series)) ?? null) as Past | null;
    if (progress) series.progress = isSame ? progress : { ...progress, windows: [] };
    if (past) series.past = isSame ? past : { ...past, memories: series.past.memories };
    series.hasMoved = series.hasClosed = !isSame;
  }
  pipeline.sweep();
}
