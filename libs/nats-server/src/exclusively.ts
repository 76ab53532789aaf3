import { lock } from 'proper-lockfile';

/** Runs `work` while no other caller, in any process, runs on this folder. A killed holder's lock lapses by itself. */
export async function exclusively<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  let lost: Error | undefined;
  const release = await lock(folder, {
    lockfilePath: `${folder}/nats-server.lock`,
    stale: 5000,
    update: 1000,
    // Ten minutes: the holder may be compiling the server.
    retries: { retries: 6000, factor: 1, minTimeout: 100 },
    onCompromised: (error) => (lost = error),
  });
  try {
    return await work();
  } finally {
    if (!lost) await release();
  }
}
