import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export const ANSWERS = {
  ok: (response: ServerResponse, path: string) =>
    response.end(path.includes('chat.postMessage') ? '{"ok":true}' : 'ok'),
  rateLimited: (response: ServerResponse) => response.writeHead(429, { 'retry-after': '2' }).end('rate_limited'),
  broken: (response: ServerResponse, path: string) => response.writeHead(500).end(`no handler for ${path}`),
  refused: (response: ServerResponse) => response.end('{"ok":false,"error":"channel_not_found"}'),
  moved: (response: ServerResponse) => response.writeHead(307, { location: '/elsewhere' }).end(),
  silent: () => undefined,
};
export type Answer = keyof typeof ANSWERS;

export interface Post {
  path: string;
  headers: IncomingHttpHeaders;
  body: { text?: string; id?: string; [field: string]: unknown };
  answer: Answer;
  at: number;
}

/** Answers on loopback as `answerOf` says, which is told how many posts that path has had before. */
export async function startSlackStandIn(answerOf: (earlier: number, path: string) => Answer) {
  const posts: Post[] = [];
  const to = (path: string) => posts.filter((post) => post.path === path);
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as Post['body'] | undefined;
    if (!body) return;
    const path = request.url!;
    const answer = answerOf(to(path).length, path);
    posts.push({ path, headers: request.headers, body, answer, at: performance.now() });
    ANSWERS[answer](response, path);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    to,
    /** The ids of the alerts that a path has taken, in order. */
    taken: (path: string) =>
      to(path)
        .filter(({ answer }) => answer === 'ok')
        .flatMap(({ body }) => body.id ?? [...body.text!.matchAll(/\(([\w-]+)\)$/gm)].map(([, id]) => id!)),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
