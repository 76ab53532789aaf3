import { MILLISECOND, type Micros, type Setup } from '@tranche/contracts';
import type { Market } from '@tranche/market';
import { sleep } from '@tranche/runtime';
import { contentId } from '../deployment';
import type { Directory } from '../router';
import type { ScheduledCommand } from '../scheduled-commands';
import { Broadcaster, type FeedPorts, type Pace } from './broadcaster';
import { deploy } from './deploy';
import { runCommand, type CommandRunner } from './run-command';
import { TapeCursor, type Cut, type Tapes } from './tape-cursor';

const FRAME_MS = 25;
/** Half of a NATS message. */
const MAX_FRAME_CELLS = 65_536;
/** While orders and venues are talking, no frame spans more market time than this, whatever the speed. */
const BUSY_SPAN: Micros = 250 * MILLISECOND;
/** After a stall, as in a take-over, the replay goes on from where it was instead of racing to catch up. */
const MAX_CATCH_UP_MS = 250;

export interface ReplayOptions extends CommandRunner {
  readonly setup: Setup;
  readonly data: { readonly eventCount: number; readonly firstTime: Micros; readonly lastTime: Micros };
  readonly tapes: Tapes;
  readonly commands: readonly ScheduledCommand[];
  /** Market seconds for each real second. */
  readonly speed: number;
  /** So much of the data's start is played as fast as the cluster takes it. */
  readonly headStart?: Micros;
  /** From a node in this process, whose shards then get frames without NATS. */
  readonly directory?: Directory;
  readonly onFrame?: (cut: Cut, market: Market) => void;
}

/** Plays recorded data into a cluster. Its watermark is the cluster's time, and runs on after the data ends. */
export class Replay {
  private pace: Pace = { nextDeadline: Infinity, busy: false };
  private dataEnded = false;

  /** Resolves once every shard has the market as of the time that the replay starts, or goes on, from. */
  static async start(ports: FeedPorts, options: ReplayOptions): Promise<Replay> {
    const { setup, data, commands, isStopped, directory } = options;
    const feedId = contentId(`${data.eventCount} ${data.firstTime} ${data.lastTime}`);
    const startsAt = Math.min(data.firstTime, commands[0]?.at ?? Infinity);
    const { deploymentId, topology, shards } = await deploy(ports, { setup, replay: { feedId, startsAt } }, isStopped);
    const broadcaster = new Broadcaster(ports, topology, setup, { deploymentId, feedId }, isStopped, directory);
    const cursor = new TapeCursor(options.tapes);
    const lowest = Math.min(...shards.map(({ feed }) => (feed?.id === feedId ? feed.events : 0)));
    while (cursor.events < lowest && (await cursor.nextTime()) !== Infinity) {
      broadcaster.skip(cursor.cut(Infinity, Infinity, lowest - cursor.events));
    }
    // Time passes a command only after its reply, so those before the latest stored time have been run.
    const time = Math.max(startsAt, ...shards.map((shard) => shard.time));
    const replay = new Replay(
      ports,
      options,
      broadcaster,
      cursor,
      commands.filter(({ at }) => at >= time).reverse(),
      time,
    );
    await replay.playThrough(time);
    return replay;
  }

  private constructor(
    private readonly ports: FeedPorts,
    private readonly options: ReplayOptions,
    private readonly broadcaster: Broadcaster,
    private readonly cursor: TapeCursor,
    /** Latest first. */
    private readonly commands: ScheduledCommand[],
    public time: Micros,
  ) {}

  /** Plays until it is stopped. */
  async run(): Promise<void> {
    const { clock } = this.ports;
    const perMs = this.options.speed * MILLISECOND;
    const { data, headStart } = this.options;
    const hurryUntil = headStart === undefined ? 0 : data.firstTime + headStart;
    let target = this.time;
    let measuredAt = clock.now();
    while (!this.options.isStopped()) {
      if (this.time >= Math.floor(target)) await sleep(clock, Math.max(0, measuredAt + FRAME_MS - clock.now()));
      const now = clock.now();
      target = Math.min(target + (now - measuredAt) * perMs, this.time + MAX_CATCH_UP_MS * perMs);
      target = Math.max(target, hurryUntil);
      measuredAt = now;
      const { busy, nextDeadline } = this.pace;
      const quietUntil = Math.max(this.time + BUSY_SPAN, busy ? 0 : nextDeadline);
      await this.playThrough(Math.min(Math.floor(target), quietUntil, this.commands.at(-1)?.at ?? Infinity));
    }
  }

  private async playThrough(time: Micros): Promise<void> {
    const { cursor, broadcaster } = this;
    let next = await cursor.nextTime();
    do {
      const cut = cursor.cut(time, MAX_FRAME_CELLS);
      next = await cursor.nextTime();
      this.pace = await broadcaster.send(cut, Math.min(time, next - 1));
      this.options.onFrame?.(cut, broadcaster.market);
    } while (next <= time);
    this.time = time;
    if (next === Infinity && !this.dataEnded) this.ports.log.info({}, 'the data has ended; the clock runs on');
    this.dataEnded = next === Infinity;
    while ((this.commands.at(-1)?.at ?? Infinity) <= time) {
      this.pace = { ...this.pace, busy: true };
      await runCommand(this.commands.pop()!, this.options, this.ports.clock);
    }
  }
}
