import type { HttpServer } from './http-server';

export type { HttpServer, Routes } from './http-server';

/** Fastify and the metrics library load only here, so a node without HTTP pays for neither. */
export async function openHttp(port: number, host = '127.0.0.1'): Promise<HttpServer> {
  return (await import('./http-server')).HttpServer.listen({ port, host });
}
