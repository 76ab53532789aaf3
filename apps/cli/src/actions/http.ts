import { InputError } from '@tranche/contracts';
import { openHttp, type HttpServer } from '@tranche/node';
import type { Service } from './service';

export interface HttpFlags {
  readonly httpPort?: number;
  readonly httpHost?: string;
}

/** Call it first: the port is then taken before anything has changed, and answers probes until all else has stopped. */
export async function takeHttpPort(service: Service, flags: HttpFlags): Promise<HttpServer | undefined> {
  const { httpPort, httpHost } = flags;
  if (httpPort === undefined && httpHost !== undefined) throw new InputError('--http-host needs --http-port');
  if (httpPort === undefined) return undefined;
  // An empty host, as from an unset variable, would mean every address.
  const http = await openHttp(httpPort, httpHost || undefined);
  service.onStop(() => http.close());
  return http;
}
