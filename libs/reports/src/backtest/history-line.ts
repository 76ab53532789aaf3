import { historyStep } from '@tranche/engine';
import { FORMAT_VERSION, keyOf, type StepRecord } from '@tranche/runtime';

/** A step as a line of history.jsonl; empty for one without an input. */
export function historyLine(step: StepRecord): string {
  if (step.input === undefined) return '';
  return `${JSON.stringify({ version: FORMAT_VERSION, orderId: keyOf(step.actor), ...historyStep(step) })}\n`;
}
