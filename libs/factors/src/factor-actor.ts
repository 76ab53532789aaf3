import { instrumentName, MINUTE, toIso, type AlertEvent, type Micros, type Tape } from '@tranche/contracts';
import type { Actor, ActorKind, Step } from '@tranche/runtime';
import type { Failure } from './bar-maker';
import { Pipeline, type ClosedBar, type PipelineOptions } from './pipeline';
import { SavedPipeline, type PipelineState } from './saved-pipeline';
import type { Stored } from './storable';

export const FACTORS_KIND = 'factors';

/** `bars`: hand on what has closed. `save`: also store the open windows. */
export type FactorMessage = { readonly type: 'bars' | 'save' };
type FactorStep = Step<PipelineState, Stored, AlertEvent>;

export interface FactorActorOptions extends Omit<PipelineOptions, 'onBar' | 'onFailure'> {
  /** False for a run that will never recover, which then pays nothing for storing. */
  readonly isDurable: boolean;
  readonly onBars: (bars: readonly ClosedBar[], step: Step) => void;
}

export function failureText({ column, series, time, reason }: Failure): string {
  return `The factor ${column} threw for ${instrumentName(series.instrument)} in the minute to ${toIso(time)}: ${reason}`;
}

/** The factors of one shard's instruments. Events pass through `take`, outside steps; only closed bars need one. */
export class FactorActor implements Actor<PipelineState, Stored, FactorMessage, AlertEvent> {
  readonly finished = false;
  readonly pipeline: Pipeline;
  private readonly saved: SavedPipeline;
  private bars: ClosedBar[] = [];
  private readonly failedColumns = new Set<string>();
  private failures: Failure[] = [];
  private late = { reported: 0, nextReportAt: 0 };
  /** The earliest end that the runtime's timer was set for. */
  private timedEnd = Infinity;
  private isRestored = false;

  constructor(private readonly options: FactorActorOptions) {
    this.pipeline = new Pipeline({
      ...options,
      onBar: (bar) => this.bars.push({ ...bar, values: bar.values.slice() }),
      onFailure: (failure) => {
        if (!this.failedColumns.has(failure.column)) this.failures.push(failure);
        this.failedColumns.add(failure.column);
      },
    });
    this.saved = new SavedPipeline(this.pipeline, options);
  }

  get deadline(): Micros {
    return this.bars.length > 0 ? 0 : this.pipeline.deadline;
  }

  /** True if it now needs the message `bars`. */
  take(tape: Tape, offset: number, now: Micros): boolean {
    const { pipeline } = this;
    pipeline.take(tape, offset, now);
    return this.bars.length > 0 || pipeline.earliestEnd < this.timedEnd;
  }

  /** Only the first call counts: after a step that threw, memory has events that the stored rows lack. */
  restore(state: PipelineState | undefined, rows: ReadonlyMap<string, Stored>): this {
    if (state && !this.isRestored) this.saved.restore(state, rows);
    this.isRestored = true;
    return this;
  }

  receive({ type }: FactorMessage, step: FactorStep): void {
    const { bars, pipeline, options } = this;
    this.timedEnd = pipeline.earliestEnd;
    this.bars = [];
    if (bars.length > 0) options.onBars(bars, step);
    if (type === 'save' && options.isDurable) this.saved.save(step);
    this.raiseAlerts(step);
  }

  wake(step: FactorStep): void {
    this.pipeline.passTime(step.time);
    this.receive({ type: 'save' }, step);
  }

  fail(reason: string, step: FactorStep): void {
    step.emit({ type: 'alert', time: step.time, code: 'step_failed', message: `Factors were lost: ${reason}` });
  }

  private raiseAlerts(step: FactorStep): void {
    const { time } = step;
    for (const failure of this.failures.splice(0))
      step.emit({ type: 'alert', time, code: 'factor_failed', message: failureText(failure) });
    const { late } = this.pipeline.leftOut;
    if (late === this.late.reported || time < this.late.nextReportAt) return;
    const message = `Left out ${late - this.late.reported} rows that came after their minute had closed`;
    step.emit({ type: 'alert', time, code: 'late_rows', message });
    this.late = { reported: late, nextReportAt: time + MINUTE };
  }
}

const IDLE: Actor = { deadline: Infinity, finished: false, receive() {}, wake() {}, fail() {} };

/** Without an actor, what an earlier scenario stored lies idle. */
export function createFactorKind(actor: FactorActor | undefined): ActorKind<PipelineState, Stored> {
  return {
    name: FACTORS_KIND,
    storage: 'checkpoint',
    restore: (_key, state, rows) => actor?.restore(state, rows) ?? IDLE,
  };
}
