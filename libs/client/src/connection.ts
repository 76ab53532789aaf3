import { readFile } from 'node:fs/promises';
import { connect, credsAuthenticator, type NatsConnection, type NodeConnectionOptions } from '@nats-io/transport-node';
import { InputError, messageOf } from '@tranche/contracts/wire';
import { ConnectError } from './errors';

const DEFAULT_SERVER = 'nats://127.0.0.1:4222';

export interface ConnectionSettings extends Omit<NodeConnectionOptions, 'servers'> {
  /** URLs, as a list or separated by commas. Default: `NATS_URL`, else the local server. */
  readonly servers?: string | readonly string[];
}

/** Credentials come from the environment, so that they appear in no command line. */
async function credentialsFrom(environment: NodeJS.ProcessEnv): Promise<NodeConnectionOptions> {
  const { NATS_USER, NATS_PASSWORD, NATS_TOKEN, NATS_CREDS, NATS_CA, NATS_CERT, NATS_KEY } = environment;
  return {
    ...(NATS_USER && { user: NATS_USER, pass: NATS_PASSWORD }),
    ...(NATS_TOKEN && { token: NATS_TOKEN }),
    ...(NATS_CREDS && { authenticator: credsAuthenticator(await readFile(NATS_CREDS)) }),
    ...((NATS_CA || NATS_CERT) && { tls: { caFile: NATS_CA, certFile: NATS_CERT, keyFile: NATS_KEY } }),
  };
}

/** Fails at once if no server answers; once connected, it reconnects without limit. */
export async function connectToNats(settings: ConnectionSettings = {}): Promise<NatsConnection> {
  const given = settings.servers ?? (process.env['NATS_URL'] || DEFAULT_SERVER);
  const servers = (typeof given === 'string' ? given.split(',') : given).map((url) => url.trim());
  if (servers.some((url) => url.includes('@'))) {
    throw new InputError('a server URL cannot hold credentials: set NATS_USER and NATS_PASSWORD, or NATS_TOKEN');
  }
  try {
    return await connect({
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      timeout: 5_000,
      // A frozen server keeps its socket open, so only missed pings reveal it.
      pingInterval: 1_500,
      noAsyncTraces: true,
      ...(await credentialsFrom(process.env)),
      ...settings,
      servers,
    });
  } catch (error) {
    throw new ConnectError(`cannot connect to NATS at ${servers.join(', ')}: ${messageOf(error)}`);
  }
}
