import { instrumentKey, type FactorSettings } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';
import type { Factor } from './definition';
import type { Pipeline } from './pipeline';
import type { Past, Progress, Series } from './series';
import { revive, store, type Stored } from './storable';
import type { Marks } from './watermarks';

/** What the stored rows were computed with. */
export interface Recipe {
  readonly settings: string;
  /** Each factor's stage and columns. */
  readonly factors: readonly string[];
  /** Each factor's empty window, which changes with the layout of what it gathers. */
  readonly windows: readonly Stored[];
}

export function recipeOf(settings: FactorSettings, factors: readonly Factor[]): Recipe {
  return {
    settings: JSON.stringify(settings),
    factors: factors.map(({ stage, columns }) => `${stage} ${columns.join()}`),
    windows: factors.map((factor) => (factor.stage === 'derived' ? null : store(factor.window()))),
  };
}

export interface PipelineState {
  readonly format: 1;
  readonly recipe: Recipe;
  readonly marks: Marks;
}

const progressKey = ({ instrument }: Series): string => `progress\t${instrumentKey(instrument)}`;
const pastKey = ({ instrument }: Series): string => `past\t${instrumentKey(instrument)}`;

function saveSeries(series: Series, step: Step<PipelineState, Stored>): void {
  if (series.hasMoved) step.put(progressKey(series), store(series.progress));
  if (series.hasClosed) step.put(pastKey(series), store(series.past));
  series.hasMoved = series.hasClosed = false;
}

/** Saves what has changed since the last call. */
export function savePipeline(pipeline: Pipeline, recipe: Recipe, step: Step<PipelineState, Stored>): void {
  step.save({ format: 1, recipe, marks: pipeline.marks.save() });
  for (const series of pipeline.series) {
    try {
      saveSeries(series, step);
    } catch {
      pipeline.maker.dropUnstorable(series);
      saveSeries(series, step);
    }
  }
}

/** Under another recipe, open windows start afresh, and only the factors that are still there keep their memories. */
export function restorePipeline(
  pipeline: Pipeline,
  recipe: Recipe,
  { marks, recipe: stored }: PipelineState,
  rows: ReadonlyMap<string, Stored>,
): void {
  const isSame = JSON.stringify(recipe) === JSON.stringify(stored);
  const places = recipe.factors.map((factor) => stored.factors.indexOf(factor));
  pipeline.marks.restore(marks);
  if (!isSame) pipeline.marks.markGap(Math.max(...marks.heardAt));
  for (const series of pipeline.series) {
    const progress = revive(rows.get(progressKey(series)) ?? null) as Progress | null;
    const past = revive(rows.get(pastKey(series)) ?? null) as Past | null;
    const memoryAt = (place: number, index: number): unknown =>
      place < 0 ? series.past.memories[index] : past!.memories[place];
    if (progress) series.progress = isSame ? progress : { ...progress, windows: [] };
    if (past) series.past = { ...past, memories: places.map(memoryAt) };
    series.hasMoved = series.hasClosed = !isSame;
  }
  pipeline.sweep();
}
