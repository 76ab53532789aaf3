import { readFileSync } from 'node:fs';
import { InputError } from '@tranche/contracts';
import type { Alert } from '@tranche/engine';
import { slackMessage, SLACK_BATCH, SLACK_PAUSE_MS } from './slack';

/** Somewhere to send alerts. Its address and token are secrets, and only `name` is ever logged or stored. */
export interface Endpoint {
  readonly name: string;
  readonly batchSize: number;
  /** The least time between two posts. */
  readonly pauseMs: number;
  request(alerts: readonly Alert[]): { url: string; headers: Record<string, string>; body: object };
  /** Whether the body of a 2xx answer has to say `"ok": true`. */
  readonly saysOk?: boolean;
}

/** Reads `TRANCHE_<name>`, or the file that `TRANCHE_<name>_FILE` names. No message repeats a value. */
class Settings {
  constructor(private readonly environment: NodeJS.ProcessEnv) {}

  text(name: string): string | undefined {
    const variable = `TRANCHE_${name}`;
    const file = this.environment[`${variable}_FILE`];
    try {
      return (file ? readFileSync(file, 'utf8') : this.environment[variable])?.trim() || undefined;
    } catch (error) {
      throw new InputError(
        `the file that ${variable}_FILE names cannot be read (${(error as NodeJS.ErrnoException).code})`,
      );
    }
  }

  url(name: string): string | undefined {
    const text = this.text(name);
    const url = text !== undefined && URL.canParse(text) ? new URL(text) : undefined;
    if (text === undefined || (url && /^https?:$/.test(url.protocol) && !url.username && !url.password)) return text;
    throw new InputError(`TRANCHE_${name} must be an http or https address, without a user name or password`);
  }

  bearer(name: string): { authorization: string } | undefined {
    const token = this.text(name);
    if (token !== undefined && !/^[!-~]+$/.test(token))
      throw new InputError(`TRANCHE_${name} must be one word of ASCII`);
    return token === undefined ? undefined : { authorization: `Bearer ${token}` };
  }
}

const SLACK = { batchSize: SLACK_BATCH, pauseMs: SLACK_PAUSE_MS };

function slackWebhook(settings: Settings): Endpoint | undefined {
  const url = settings.url('SLACK_WEBHOOK_URL');
  if (!url) return undefined;
  return { ...SLACK, name: 'slack-webhook', request: (alerts) => ({ url, headers: {}, body: slackMessage(alerts) }) };
}

function slackApi(settings: Settings): Endpoint | undefined {
  const [url, headers, channel] = [
    settings.url('SLACK_API_URL'),
    settings.bearer('SLACK_TOKEN'),
    settings.text('SLACK_CHANNEL'),
  ];
  if (!url && !headers && !channel) return undefined;
  if (!url || !headers || !channel)
    throw new InputError(
      'chat.postMessage needs all of TRANCHE_SLACK_API_URL, TRANCHE_SLACK_TOKEN and TRANCHE_SLACK_CHANNEL',
    );
  const request: Endpoint['request'] = (alerts) => ({ url, headers, body: { channel, ...slackMessage(alerts) } });
  return { ...SLACK, name: 'slack-api', saysOk: true, request };
}

function webhook(settings: Settings): Endpoint | undefined {
  const [url, bearer] = [settings.url('WEBHOOK_URL'), settings.bearer('WEBHOOK_TOKEN')];
  if (!url && bearer) throw new InputError('TRANCHE_WEBHOOK_TOKEN needs TRANCHE_WEBHOOK_URL');
  if (!url) return undefined;
  const request: Endpoint['request'] = ([alert]) => ({
    url,
    headers: { ...bearer, 'idempotency-key': alert!.id },
    body: alert!,
  });
  return { name: 'webhook', batchSize: 1, pauseMs: 0, request };
}

/** There is no default: without these variables nothing is sent anywhere. */
export function endpointsFrom(environment: NodeJS.ProcessEnv): Endpoint[] {
  return [slackWebhook, slackApi, webhook].flatMap((read) => read(new Settings(environment)) ?? []);
}
