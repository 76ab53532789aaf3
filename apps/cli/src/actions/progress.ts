/** Shows a bar on stderr while `work` runs, if that is a terminal. Without a total it shows the time taken. */
export async function withProgress<Result>(
  label: string,
  total: number | undefined,
  work: (reached: (count: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => undefined);
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = `${label} ${total === undefined ? '{duration_formatted}' : '{bar} {percentage}%'}`;
  // Turning line wrap off would outlast a run that is interrupted.
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
  bar.start(total ?? 1, 0);
  return work((count) => bar.update(count)).finally(() => bar.stop());
}
