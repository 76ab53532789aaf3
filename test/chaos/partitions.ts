import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { Route } from '@tranche/nats-server';

const LOOPBACK = '127.0.0.1';

interface Link extends Route {
  readonly ends: readonly Socket[];
}

/** Loopback proxies on the routes between servers. A cut link stays open and goes silent, as a pulled cable does. */
export class Partitions {
  private readonly links = new Set<Link>();
  private isolated: number | undefined;

  readonly routeThrough = async (route: Route): Promise<number> => {
    const proxy = createServer({ noDelay: true }, (socket) => this.carry(route, socket));
    await once(proxy.listen(0, LOOPBACK).unref(), 'listening');
    return (proxy.address() as AddressInfo).port;
  };

  isolate(member: number): void {
    this.isolated = member;
    for (const link of this.links) if (this.isCut(link)) for (const end of link.ends) end.unpipe();
  }

  heal(): void {
    for (const link of this.links) if (this.isCut(link)) this.close(link);
    this.isolated = undefined;
  }

  private isCut({ from, to }: Route): boolean {
    return from === this.isolated || to === this.isolated;
  }

  private carry(route: Route, near: Socket): void {
    if (this.isCut(route)) return void near.destroy();
    const far = connect({ host: LOOPBACK, port: route.port, noDelay: true });
    const link = { ...route, ends: [near, far] };
    this.links.add(link);
    for (const end of link.ends) end.on('error', () => this.close(link)).on('close', () => this.close(link));
    near.pipe(far).pipe(near);
  }

  private close(link: Link): void {
    this.links.delete(link);
    for (const end of link.ends) end.destroy();
  }
}
