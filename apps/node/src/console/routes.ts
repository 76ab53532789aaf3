import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import websocket from '@fastify/websocket';
import { MAX_REQUEST_BYTES, refusal, validate, type Micros, type Reply } from '@tranche/contracts';
import type { Operation } from '@tranche/engine';
import { chartGraph, orderMachine } from '@tranche/orders';
import type { FastifyError, FastifyInstance } from 'fastify';
import * as z from 'zod';
import type { Access } from './access';
import type { OrderFeed } from './order-board';
import { OrderStream } from './order-stream';
import type { Outcomes, Session, User } from './protocol';

/** A running node, or a backtest's output. */
export interface Desk {
  describe(): Omit<Session, 'user' | 'chart'>;
  readonly orders: OrderFeed;
  readonly marketTime: () => Micros;
  readonly reads: ReadonlyMap<string, Operation>;
  /** For traders only. Each is given the user's name as its `operator`. */
  readonly commands: ReadonlyMap<string, Operation>;
}

export interface ConsoleOptions {
  readonly access: Access;
  /** The folder with the built page. */
  readonly files: string;
  readonly serverUrl: string;
}

const FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/console.js': ['console.js', 'text/javascript; charset=utf-8'],
  '/console.css': ['console.css', 'text/css; charset=utf-8'],
  '/console.woff2': ['console.woff2', 'font/woff2'],
  '/console.svg': ['console.svg', 'image/svg+xml'],
} as const;

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** `ids` gives one command to each of those orders. */
const commandSchema = z.looseObject({ ids: z.array(z.string()).min(1).max(200).optional() });

async function command(
  operation: Operation,
  body: unknown,
  { name: operator }: User,
): Promise<Reply<Partial<Outcomes>>> {
  const parsed = validate(commandSchema, body);
  if (!parsed.ok) return parsed;
  const { ids, ...fields } = parsed.value;
  if (!ids) return operation({ ...fields, operator });
  const replies = await Promise.all(ids.map((id) => operation({ ...fields, id, operator })));
  return { ok: true, problems: replies.map((reply) => (reply.ok ? null : reply.error)) };
}

export async function consoleRoutes(scope: FastifyInstance, desk: Desk, options: ConsoleOptions): Promise<void> {
  const { access, files, serverUrl } = options;
  const stream = new OrderStream(desk.orders, desk.marketTime);
  const chart = chartGraph(orderMachine);
  await scope.register(websocket, { options: { maxPayload: 16 }, preClose: async () => stream.close() });

  scope.addHook('onRequest', async (request, reply) => {
    void reply.headers(HEADERS);
    const objection = access.objection(request.raw, serverUrl);
    if (objection) return reply.code(403).send(refusal('invalid_request', objection));
    const isOpenToAll = Object.hasOwn(FILES, request.routeOptions.url!);
    if (isOpenToAll || access.userOf(request.raw)) return undefined;
    return reply.code(401).send(refusal('invalid_request', 'this needs a login token'));
  });
  scope.setErrorHandler<FastifyError>(({ statusCode = 500, message }, _request, reply) =>
    reply.code(statusCode).send(refusal(statusCode < 500 ? 'invalid_request' : 'unavailable', message)),
  );

  for (const [url, [file, type]] of Object.entries(FILES))
    scope.get(url, async (_request, reply) => reply.type(type).send(await readFile(join(files, file))));
  scope.get('/api/stream', { websocket: true }, (socket) => stream.add(socket));
  scope.post<{ Params: { name: string } }>('/api/:name', { bodyLimit: MAX_REQUEST_BYTES }, async (request, reply) => {
    const { name } = request.params;
    const user = access.userOf(request.raw)!;
    if (name === 'console.session') return { ok: true, ...desk.describe(), user, chart } satisfies Reply<Session>;
    const [read, change] = [desk.reads.get(name), desk.commands.get(name)];
    if (read) return read(request.body);
    if (!change) return reply.code(404).send(refusal('not_found', 'there is no such operation'));
    if (user.role !== 'trader')
      return reply.code(403).send(refusal('invalid_request', 'a viewer cannot give commands'));
    return command(change, request.body, user);
  });
}
