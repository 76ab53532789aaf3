import { instrumentKey } from '@tranche/contracts';
import type { Step } from '@tranche/runtime';
import type { Pipeline, PipelineOptions } from './pipeline';
import type { Past, Series } from './series';
import { layoutOf, revive, store, type Stored } from './storable';
import { reviveProgress, storeProgress, type Layouts } from './stored-progress';
import type { Marks } from './watermarks';

const RECIPE_ROW = 'recipe';

/** What the stored rows were computed with. */
interface Recipe {
  readonly settings: string;
  /** Each factor's stage and columns. */
  readonly factors: readonly string[];
  /** Each factor's empty window, which changes with the layout of what it gathers. */
  readonly windows: readonly Stored[];
}

export interface PipelineState {
  readonly format: 1;
  readonly marks: Marks;
}

interface SeriesRows {
  readonly series: Series;
  readonly progressKey: string;
  readonly pastKey: string;
}

type SaveStep = Step<PipelineState, Stored>;

/** Keeps a pipeline in an actor's state and rows. */
export class SavedPipeline {
  private readonly recipe: Recipe;
  private readonly layouts: Layouts;
  private readonly all: readonly SeriesRows[];
  /** Set until the recipe is stored: the rows of another one, which go in the same step. */
  private outdatedKeys: readonly string[] | undefined = [];

  constructor(
    private readonly pipeline: Pipeline,
    { settings, factors }: Pick<PipelineOptions, 'settings' | 'factors'>,
  ) {
    const windows = factors.map((factor) => (factor.stage === 'derived' ? null : factor.window()));
    this.recipe = {
      settings: JSON.stringify(settings),
      factors: factors.map(({ stage, columns }) => `${stage} ${columns.join()}`),
      windows: windows.map((window) => store(window)),
    };
    this.layouts = windows.map(layoutOf);
    this.all = pipeline.series.map((series) => {
      const key = instrumentKey(series.instrument);
      return { series, progressKey: `progress\t${key}`, pastKey: `past\t${key}` };
    });
  }

  /** Saves what has changed since the last call. */
  save(step: SaveStep): void {
    step.save({ format: 1, marks: this.pipeline.marks.save() });
    if (this.outdatedKeys) {
      for (const key of this.outdatedKeys) step.remove(key);
      step.put(RECIPE_ROW, store(this.recipe));
      this.outdatedKeys = undefined;
    }
    for (const rows of this.all) {
      try {
        this.saveSeries(rows, step);
      } catch {
        this.pipeline.maker.dropUnstorable(rows.series);
        this.saveSeries(rows, step);
      }
    }
  }

  /** Under another recipe, open windows start afresh, and only the factors that are still there keep their memories. */
  restore(state: PipelineState, rows: ReadonlyMap<string, Stored>): void {
    const { pipeline, recipe } = this;
    const stored = revive(rows.get(RECIPE_ROW)!) as Recipe;
    const isSame = JSON.stringify(recipe) === JSON.stringify(stored);
    const places = recipe.factors.map((factor) => stored.factors.indexOf(factor));
    this.outdatedKeys = isSame ? undefined : [...rows.keys()];
    pipeline.marks.restore(state.marks);
    if (!isSame) pipeline.marks.markGap(Math.max(...state.marks.heardAt));
    for (const { series, progressKey, pastKey } of this.all) {
      const progress = rows.get(progressKey);
      const past = revive(rows.get(pastKey) ?? null) as Past | null;
      const memoryAt = (place: number, index: number): unknown =>
        place < 0 ? series.past.memories[index] : past!.memories[place];
      if (progress && isSame) series.progress = reviveProgress(progress, this.layouts);
      if (past) series.past = { ...past, memories: places.map(memoryAt) };
      series.hasClosed = !isSame;
    }
    pipeline.sweep();
  }

  private saveSeries({ series, progressKey, pastKey }: SeriesRows, step: SaveStep): void {
    if (series.hasMoved) step.put(progressKey, storeProgress(series.progress, this.layouts));
    if (series.hasClosed) step.put(pastKey, store(series.past));
    series.hasMoved = series.hasClosed = false;
  }
}
