import { ERROR_CODES, SECOND, type Reply } from '@tranche/contracts';
import type { Operation, TradingNode } from '@tranche/engine';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Operations } from '../nats-gateway';
import type { RunningNode } from '../node';

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];
const RESULTS = ['ok', ...ERROR_CODES] as const;

type Tally = Record<(typeof RESULTS)[number], number>;
type ShardGauge = readonly [name: string, help: string, read: (shard: TradingNode['ownShards'][number]) => number];

const SHARD_GAUGES: readonly ShardGauge[] = [
  ['actors', 'Actors in memory', ({ actors }) => actors],
  ['waiting', 'Requests and steps that wait for the store', ({ waiting }) => waiting],
  ['unanswered_letters', 'Messages to other shards without a receipt', ({ unansweredLetters }) => unansweredLetters],
  ['entries_behind', 'Orders whose key-value entry is behind the journal', ({ entriesBehind }) => entriesBehind],
  ['entry_lag_seconds', 'Age of the oldest state that its entry lacks', ({ entryLagMs }) => entryLagMs / 1_000],
  ['feed_time_seconds', "The shard's market time, since 1970", ({ time }) => time / SECOND],
];

/** Labels are operation names, error codes and shard ids, so no request can add a series. */
export class NodeMetrics {
  private readonly registry = new Registry();
  private readonly registers = [this.registry];
  readonly contentType = this.registry.contentType;
  /** Plain numbers, handed to the library only when scraped. */
  private readonly tallies = new Map<string, Tally>();
  private readonly latency = new Histogram({
    name: 'tranche_command_duration_seconds',
    help: 'Time from taking a request to having its reply',
    labelNames: ['operation'],
    buckets: LATENCY_BUCKETS,
    registers: this.registers,
  });

  text(): Promise<string> {
    return this.registry.metrics();
  }

  /** The same operations, counted and timed. */
  measure<Named extends Operations>(operations: Named): Named {
    const measured = Object.entries(operations).map(([name, operation]) => [name, this.measureOne(name, operation)]);
    return Object.fromEntries(measured) as Named;
  }

  count(operation: string, reply: Reply<object>): void {
    this.tallies.get(operation)![reply.ok ? 'ok' : reply.error.code]++;
  }

  watch({ node, storage, isReady }: RunningNode): void {
    collectDefaultMetrics({ register: this.registry });
    this.countCommands();
    this.gauge('ready', '1 while /readyz answers 200', () => Number(isReady()));
    this.gauge('shards_owned', 'Shards that run in this process', () => node.ownShards.length);
    this.gauge('storage_used_bytes', 'JetStream storage in use, over all replicas', () => storage.usedBytes);
    this.gauge('storage_limit_bytes', 'The storage limit; +Inf if none is known', () => storage.limitBytes);
    for (const [name, help, read] of SHARD_GAUGES) {
      new Gauge({
        name: `tranche_shard_${name}`,
        help,
        labelNames: ['shard'],
        registers: this.registers,
        collect() {
          this.reset();
          for (const shard of node.ownShards) this.set({ shard: shard.id }, read(shard));
        },
      });
    }
  }

  private measureOne(name: string, operation: Operation): Operation {
    this.tallies.set(name, Object.fromEntries(RESULTS.map((result) => [result, 0])) as Tally);
    const latency = this.latency.labels(name);
    return (body) => {
      const startedAt = performance.now();
      return operation(body).then((reply) => {
        this.count(name, reply);
        latency.observe((performance.now() - startedAt) / 1_000);
        return reply;
      });
    };
  }

  private countCommands(): void {
    const { tallies, registers } = this;
    new Counter({
      name: 'tranche_commands_total',
      help: 'Requests answered by this node',
      labelNames: ['operation', 'result'],
      registers,
      collect() {
        this.reset();
        for (const [operation, tally] of tallies) {
          for (const result of RESULTS) this.inc({ operation, result }, tally[result]);
        }
      },
    });
  }

  private gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      name: `tranche_${name}`,
      help,
      registers: this.registers,
      collect() {
        this.set(read());
      },
    });
  }
}
