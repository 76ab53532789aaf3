import type { Micros } from '@tranche/contracts';
import { Broadcaster, deploy, TapeCursor } from '@tranche/engine';
import { sleep, type Ports } from '@tranche/runtime';
import type { Plan } from './cluster';

const FRAME_MS = 50;

/** Plays a tape as an exchange would: by the wall clock, which waits for nobody. What it missed while down is gone. */
export async function feedLive(ports: Ports, { setup, tape }: Plan, wallClock: () => Micros, onFrame: () => void) {
  const isStopped = () => false;
  const { deploymentId, topology } = await deploy(ports, { setup }, isStopped);
  const broadcaster = new Broadcaster(ports, topology, setup, { deploymentId, feedId: 'live' }, isStopped);
  const cursor = new TapeCursor([tape]);
  await cursor.nextTime();
  broadcaster.skip(cursor.cut(wallClock()));
  for (;;) {
    const time = wallClock();
    await broadcaster.send(cursor.cut(time), time);
    onFrame();
    await sleep(ports.clock, FRAME_MS);
  }
}
