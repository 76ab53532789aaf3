import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startNatsCluster, type ClusterMember } from '@tranche/nats-server';
import type { Finding } from '../audit/evidence';
import { startService, type Service } from '../support/processes';
import { Partitions } from './partitions';

const START_ATTEMPTS = 5;

/** One of Tranche's processes, across its restarts. */
export class Program {
  private service: Service | undefined;

  constructor(
    readonly name: string,
    private readonly args: string[],
    private readonly fleet: Pick<Fleet, 'folder' | 'findings'>,
  ) {}

  get pid(): number | undefined {
    return this.service?.process.pid;
  }

  async start(...flags: string[]): Promise<void> {
    for (let attempt = 1; !this.service; attempt++) {
      try {
        this.watch((this.service = await startService([...this.args, ...flags])));
      } catch (error) {
        // It may have met an election, and a service manager would start it again.
        if (attempt === START_ATTEMPTS) throw error;
        this.log(`${String(error)}\n`);
        await delay(500);
      }
    }
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    const { service } = this;
    this.service = undefined;
    await service?.stop(signal);
  }

  private watch(service: Service): void {
    this.log(service.stderr());
    service.process.stderr!.on('data', (chunk: Buffer) => this.log(chunk.toString()));
    service.process.once('close', () => {
      if (this.service !== service) return;
      this.service = undefined;
      this.fleet.findings.push({
        rule: 'error',
        message: `${this.name} ended by itself: ${service.stderr().slice(-500)}`,
      });
      void this.start();
    });
  }

  private log(text: string): void {
    appendFileSync(join(this.fleet.folder, `${this.name}.log`), text);
    for (const [line] of text.matchAll(/^.*"level":"error".*$/gm))
      this.fleet.findings.push({ rule: 'error', message: `${this.name} logged ${line}` });
  }
}

/** Every process of a run, all on loopback. Each is killed when this process exits, however it does. */
export class Fleet {
  readonly findings: Finding[] = [];
  readonly urls: string[];
  readonly orderNodes: Program[];
  readonly venue: Program;
  readonly replay: Program;

  static async start(folder: string, scenario: string): Promise<Fleet> {
    const write = (line: string) => appendFileSync(join(folder, 'nats.log'), `${new Date().toISOString()} ${line}\n`);
    const partitions = new Partitions();
    const { members } = await startNatsCluster({
      store: join(folder, 'store'),
      routeThrough: partitions.routeThrough,
      log: { debug: write, info: write, warn: write },
    });
    const fleet = new Fleet(folder, members, partitions, scenario);
    await fleet.startPrograms();
    return fleet;
  }

  private constructor(
    readonly folder: string,
    readonly servers: readonly ClusterMember[],
    readonly partitions: Partitions,
    scenario: string,
  ) {
    this.urls = servers.map(({ url }) => url);
    const program = (name: string, ...args: string[]) =>
      new Program(name, [...args, '--servers', this.urls.join()], this);
    const node = (name: string, role: string) => program(name, 'node', '--name', name, '--roles', role);
    this.orderNodes = [node('orders-a', 'orders'), node('orders-b', 'orders')];
    this.venue = node('venue', 'venue');
    this.replay = program('replay', 'replay', scenario);
  }

  get programs(): Program[] {
    return [...this.orderNodes, this.venue, this.replay];
  }

  async startPrograms(): Promise<void> {
    await Promise.all([...this.orderNodes, this.venue].map((program) => program.start()));
    await this.replay.start();
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.programs, ...this.servers].map((each) => each.kill()));
  }
}
