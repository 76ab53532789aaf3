import { setTimeout as delay } from 'node:timers/promises';
import { Recording } from '@tranche/exchanges';
import { loadLiveScenario } from './live-scenario';
import { createLog, runService } from './service';

export interface RecordFlags {
  readonly out: string;
  readonly seconds?: number;
}

/** What a killed process loses at most. */
const FLUSH_MS = 1_000;

export function record(path: string, { out, seconds = Infinity }: RecordFlags): Promise<never> {
  return runService(async (service) => {
    const log = createLog();
    Recording.checkFolder(out);
    const { setup, commands, exchanges, live } = await loadLiveScenario(path);
    const { instruments, simulator, risk, positions, seed } = setup;
    // A command with a time belongs to the live run. An order without one starts at the recording's first book.
    const orders = commands.filter(({ at }) => at === undefined).map(({ name, body }) => ({ [name]: body }));
    const depth = Math.max(...live.map((source) => source.depth));
    const recording = new Recording(out, instruments, depth, { simulator, risk, positions, seed, commands: orders });
    const feed = exchanges.stream(
      instruments,
      { onTape: (tape) => recording.add(tape), onGap: (index, reason) => recording.addGap(index, reason) },
      log,
    );
    let isRecording = true;
    service.onStop(() => {
      isRecording = false;
      feed.stop();
      recording.close();
      log.info(recording.counts, 'the recording is complete');
      process.stdout.write(recording.paths.map((file) => `${file}\n`).join(''));
    });
    console.log(`ready: recording into ${out}`);
    for (const endAt = Date.now() + 1_000 * seconds; isRecording && Date.now() < endAt;) {
      recording.flush();
      await delay(Math.min(FLUSH_MS, endAt - Date.now()));
    }
  });
}
