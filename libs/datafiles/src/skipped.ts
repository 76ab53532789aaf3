/** How many rows were left out, by reason. */
export type Skipped = Record<string, number>;

export function addSkipped(total: Skipped, reason: string, count = 1): void {
  total[reason] = (total[reason] ?? 0) + count;
}

export function addAllSkipped(total: Skipped, more: Readonly<Skipped>): void {
  for (const [reason, count] of Object.entries(more)) addSkipped(total, reason, count);
}
