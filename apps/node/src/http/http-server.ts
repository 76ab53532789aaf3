import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { InputError, messageOf } from '@tranche/contracts';
import { fastify, type FastifyInstance } from 'fastify';
import type { RunningNode } from '../node';
import { NodeMetrics } from './metrics';

const TEXT = 'text/plain; charset=utf-8';

export interface HttpAddress {
  /** 0 takes a free one. */
  readonly port: number;
  readonly host: string;
}

/** More routes. Each set has a Fastify scope of its own, so its hooks, such as a login, leave the probes alone. */
export type Routes = (scope: FastifyInstance, node: RunningNode) => Promise<void> | void;

/** Takes its port before the node starts, so that a port in use stops nothing half-way. */
export class HttpServer {
  readonly metrics = new NodeMetrics();
  private app: FastifyInstance | undefined;
  private handle: RequestListener = (request, response) =>
    response.writeHead(request.url === '/healthz' ? 200 : 503, { 'content-type': TEXT }).end('starting\n');
  private readonly server: Server = createServer((request, response) => this.handle(request, response));

  static async listen({ port, host }: HttpAddress): Promise<HttpServer> {
    const http = new HttpServer();
    await once(http.server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
      throw new InputError(
        error.code === 'EADDRINUSE'
          ? `HTTP port ${port} is in use: stop the program that listens there, or choose another with --http-port`
          : `cannot serve HTTP on ${host}, port ${port}: ${messageOf(error)}`,
      );
    });
    return http;
  }

  get url(): string {
    const { address, port } = this.server.address() as AddressInfo;
    return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
  }

  serve(node: RunningNode, ...more: Routes[]): Promise<void> {
    return this.route((app) => this.addRoutes(app, node, more));
  }

  async route(add: (app: FastifyInstance) => Promise<void> | void): Promise<void> {
    const app = (this.app = fastify({ serverFactory: () => this.server }));
    await add(app);
    await app.ready();
    this.handle = (request, response) => app.routing(request, response);
  }

  private addRoutes(app: FastifyInstance, node: RunningNode, more: readonly Routes[]): void {
    const { metrics } = this;
    metrics.watch(node);
    app.get('/healthz', (_request, reply) => reply.type(TEXT).send('ok\n'));
    app.get('/readyz', (_request, reply) =>
      node.isReady() ? reply.type(TEXT).send('ready\n') : reply.code(503).type(TEXT).send('not ready\n'),
    );
    app.get('/metrics', async (_request, reply) => reply.type(metrics.contentType).send(await metrics.text()));
    for (const routes of more) void app.register(async (scope) => routes(scope, node));
  }

  async close(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    await this.app?.close();
  }
}
