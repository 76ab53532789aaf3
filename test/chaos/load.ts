import { setTimeout as delay } from 'node:timers/promises';
import { DAY, orderAddress, toIso } from '@tranche/contracts';
import { clusterTopology, DEFAULT_SHARD_COUNT } from '@tranche/engine';
import type { Dice } from '../simulation/dice';
import { SPOT } from '../simulation/random-market';
import { Trader } from '../simulation/trader';
import type { Client } from './client';
import { PORTFOLIOS } from './scenario';

const STYLE = { portfolios: PORTFOLIOS, stretch: 8, thinkMs: 12_000 };
const TOP_UP_MS = 250;
const MAX_SUBMITS_AT_ONCE = 100;
const KILL_EVERY_MS = 20_000;
const PROBE_MS = 50;

/** Keeps a number of random orders running, and now and then kills a portfolio. */
export class Load {
  readonly trader: Trader;
  /** As the portfolios last counted them. */
  running = 0;
  private isStopped = false;
  private readonly work: Promise<unknown>[] = [];
  /** One order on each shard, which waits for a start that never comes. */
  private readonly probes = probeIds();

  constructor(
    private readonly client: Client,
    private readonly dice: Dice,
    private readonly wanted: number,
  ) {
    this.trader = new Trader(client, STYLE);
  }

  async start(): Promise<void> {
    const startTime = toIso(this.client.marketTime() + DAY);
    const order = {
      ...SPOT,
      side: 'buy',
      quantity: '1',
      limitPrice: '100',
      startTime,
      durationSeconds: 1,
      algo: { type: 'direct' },
    };
    for (const id of this.probes) {
      const { error } = await this.trader.command('order.submit', { id, ...order });
      if (error) throw new Error(`${id} was refused: ${error.message}`);
    }
    this.work.push(this.keepToppingUp());
    while (this.running < this.wanted) await delay(TOP_UP_MS);
    this.work.push(this.keepKilling());
  }

  /** Resolves when an order on every shard has answered a request that was sent after this call. */
  async ordersAnswer(): Promise<void> {
    const silent = new Set(this.probes);
    while (silent.size > 0) {
      for (const id of silent)
        void this.client.call('order.get', { id }).then((answer) => answer?.ok && silent.delete(id));
      await delay(PROBE_MS);
    }
  }

  /** Starts no more orders, and resolves when all have settled by themselves. */
  async finish(): Promise<void> {
    this.isStopped = this.client.isHurrying = true;
    for (const id of this.probes) await this.trader.command('order.terminate', { id });
    while (this.work.length > 0) await Promise.all(this.work.splice(0));
  }

  private async keepToppingUp(): Promise<void> {
    const { client, trader, dice } = this;
    for (let count = 0; !this.isStopped; await delay(TOP_UP_MS)) {
      const shown = await Promise.all(PORTFOLIOS.map((portfolio) => client.call('risk.show', { portfolio })));
      if (this.isStopped || !shown.every((answer) => answer?.ok)) continue;
      this.running = shown.reduce((total, answer) => total + answer!.portfolio!.exposure.liveOrders, 0);
      // A few more than wanted, since some end while the others are on their way.
      const missing = Math.min(MAX_SUBMITS_AT_ONCE, Math.ceil(this.wanted * 1.1) - this.running - trader.submitting);
      for (let left = missing; left > 0; left--) this.work.push(trader.work(dice.fork(), `O${count++}`));
    }
  }

  private async keepKilling(): Promise<void> {
    const wait = () => this.client.sleep(KILL_EVERY_MS);
    for (await wait(); !this.isStopped; await wait()) await this.trader.killAndLift(this.dice.pick(PORTFOLIOS), 1_000);
  }
}

function probeIds(): string[] {
  const { shardOf } = clusterTopology(DEFAULT_SHARD_COUNT);
  const ids = Array.from({ length: 100 }, (_, index) => `probe-${index}`);
  return [...new Map(ids.map((id) => [shardOf(orderAddress(id)), id])).values()];
}
