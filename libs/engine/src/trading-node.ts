import { messageOf, toIso, type Micros, type Refusal, type Reply } from '@tranche/contracts';
import { Market } from '@tranche/market';
import { viewOf, type Algorithms, type OrderWorld } from '@tranche/orders';
import { Membership, type Cancel, type Lifetime, type Member, type Ports, type ShardLoad } from '@tranche/runtime';
import { assemble } from './assembly';
import { DEPLOYMENT_CHANGED, readCluster, readDeployment, type ClusterRecord, type Deployment } from './deployment';
import { SeriesOutlet } from './factors/series-outlet';
import type { SeriesStore } from './factors/series-store';
import { createGateway, type Gateway } from './gateway/gateway';
import { orderCapacity } from './order-capacity';
import { shardRouter, type Directory } from './router';
import { callTopic, type ShardCall, type ShardStatus } from './shard-calls';
import { clusterTopology, MONITORING_SHARD, topologyInUse, type Role, type Topology } from './topology';
import { TradingShard, type TradingShardOptions } from './trading-shard';

const CHECK_DEPLOYMENT_MS = 1_000;
const STATUS_PATIENCE_MS = 1_000;

export interface TradingNodeOptions extends Pick<
  TradingShardOptions,
  'wallClock' | 'loadConnector' | 'onStored' | 'checkpointSteps' | 'maxWaiting' | 'outlets' | 'factorCode'
> {
  /** Unique among running nodes. A node that restarts under its old name takes its shards back at once. */
  readonly name: string;
  readonly roles: readonly Role[];
  readonly algorithms: Algorithms;
  readonly newRequestId: () => string;
  readonly refuseSubmit?: () => Refusal | undefined;
  readonly maxOrdersPerShard?: number;
  readonly series?: SeriesStore;
}

export interface ShardReport extends Partial<ShardLoad> {
  readonly id: string;
  readonly owner?: string;
  readonly answering: boolean;
  readonly time?: string;
}

export interface ClusterStatus {
  readonly nodes: readonly Omit<Member, 'beat'>[];
  readonly shards: readonly ShardReport[];
}

interface Deployed {
  readonly id: string;
  readonly deployment: Deployment;
  /** Finished orders hold their own figures, so an empty market serves to view them. */
  readonly world: OrderWorld;
}

/** A cluster member: runs the shards that it is leased, and answers any operation by asking the right one. */
export class TradingNode {
  readonly gateway: Gateway;
  readonly topology: Topology;
  private readonly membership: Membership<TradingShard>;
  readonly directory: Directory = {
    here: (shard) => this.membership.running(shard),
    ownerOf: (shard) => this.membership.table.owners[shard],
  };
  private deployed: Deployed;
  private readonly stopWatching: Cancel;
  private stopped = false;
  private checking: Promise<void> = Promise.resolve();

  static async start(ports: Ports, cluster: ClusterRecord, options: TradingNodeOptions): Promise<TradingNode> {
    return new TradingNode(ports, cluster, await readDeployment(ports.control, cluster), options);
  }

  private constructor(
    private readonly ports: Ports,
    cluster: ClusterRecord,
    deployment: Deployment,
    private readonly options: TradingNodeOptions,
  ) {
    const topology = (this.topology = clusterTopology(cluster.shardCount));
    this.deployed = this.prepare(cluster, deployment);
    for (const { id } of topology.shards) this.serve(id);
    this.membership = new Membership(ports, { ...options, shards: topology.shards, open: (life) => this.open(life) });
    this.gateway = createGateway({
      ...ports,
      ...options,
      topology,
      callShard: shardRouter(ports, this.directory),
      viewOf: (state) => viewOf(state, this.deployed.world),
    });
    this.stopWatching = ports.bus.subscribe(DEPLOYMENT_CHANGED, () => this.checkDeployment());
    this.keepChecking();
  }

  get isReady(): boolean {
    return this.membership.isReady;
  }

  get deployment(): Deployment {
    return this.deployed.deployment;
  }

  /** The latest books, while any shard runs in this process. */
  get market(): Market | undefined {
    return this.topology.shards.flatMap(({ id }) => this.membership.running(id) ?? [])[0]?.intake.market;
  }

  /** The shards that run in this process. */
  get ownShards(): (ShardStatus & { id: string })[] {
    return this.topology.shards.flatMap(({ id }) => {
      const running = this.membership.running(id);
      return running ? { id, ...running.status } : [];
    });
  }

  async status(): Promise<Reply<ClusterStatus>> {
    const callShard = shardRouter(this.ports, this.directory, STATUS_PATIENCE_MS);
    const isMonitored = MONITORING_SHARD in this.membership.table.owners;
    const reports = topologyInUse(this.topology, this.deployment.setup, isMonitored).shards.map(
      async ({ id }): Promise<ShardReport> => {
        const outcome = await callShard<ShardStatus>(id, { type: 'status' });
        const owner = this.membership.table.owners[id];
        if (outcome.kind !== 'answered') return { id, owner, answering: false };
        const { feed, time, ...load } = outcome.body;
        return { id, owner, answering: true, time: timeIfRunning(time), ...load };
      },
    );
    const shards = await Promise.all(reports);
    return { ok: true, nodes: this.membership.table.members.map(({ name, roles }) => ({ name, roles })), shards };
  }

  /** Hands its shards over. The gateway goes on forwarding for as long as the ports are open. */
  async leave(): Promise<void> {
    this.stopped = true;
    this.stopWatching();
    await this.membership.leave();
  }

  private serve(shard: string): void {
    this.ports.bus.subscribe<ShardCall>(callTopic(this.options.name, shard), (call, respond) => {
      const running = this.membership.running(shard);
      if (running) running.call(call).then(respond, (error) => respond({ kind: 'unknown', reason: messageOf(error) }));
      else respond({ kind: 'moved' });
    });
  }

  private async open(life: Lifetime): Promise<TradingShard> {
    const { id: deploymentId, deployment } = this.deployed;
    const { name: owner, maxOrdersPerShard, outlets = [] } = this.options;
    const series = this.options.series && new SeriesOutlet(this.options.series);
    const shard = await TradingShard.open(life, {
      ...this.options,
      capacity: orderCapacity(maxOrdersPerShard),
      owner,
      deployment,
      deploymentId,
      topology: this.topology,
      series,
      outlets: series ? [...outlets, series] : outlets,
    });
    shard.start();
    return shard;
  }

  private prepare(cluster: ClusterRecord, deployment: Deployment): Deployed {
    const { setup } = deployment;
    const { world } = assemble(setup, new Market(setup, () => undefined), this.topology, this.options.algorithms);
    return { id: cluster.deployment?.id ?? '', deployment, world };
  }

  private keepChecking(): void {
    this.ports.clock.after(CHECK_DEPLOYMENT_MS, () => {
      if (this.stopped) return;
      this.checkDeployment();
      void this.checking.then(() => this.keepChecking());
    });
  }

  private checkDeployment(): void {
    // A store that does not answer now is asked again at the next check.
    this.checking = this.checking.then(() => this.redeployIfChanged()).catch(() => undefined);
  }

  private async redeployIfChanged(): Promise<void> {
    const cluster = await readCluster(this.ports.control);
    if (cluster?.deployment === undefined || cluster.deployment.id === this.deployed.id) return;
    this.deployed = this.prepare(cluster, await readDeployment(this.ports.control, cluster));
    this.ports.log.info({ deployment: this.deployed.id }, 'reopening the shards with new settings');
    await this.membership.reopenAll();
  }
}

function timeIfRunning(time: Micros): string | undefined {
  return time > 0 ? toIso(time) : undefined;
}
