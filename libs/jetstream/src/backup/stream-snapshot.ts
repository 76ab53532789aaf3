import { createReadStream } from 'node:fs';
import type { StreamConfig, StreamState } from '@nats-io/jetstream';
import { createInbox, type NatsConnection } from '@nats-io/transport-node';
import { BULK_TIMEOUT_MS } from '../manager';
import { ALERTS_STREAM, NODE_INBOX_PREFIX } from '../names';

// The client library has no call for JetStream's snapshot and restore, which alone keep a stream's sequences.

const SNAPSHOT_DONE = [0, 204];

export interface StreamDescription {
  readonly config: StreamConfig;
  readonly state: StreamState;
}

async function ask<Answer>(connection: NatsConnection, subject: string, body: string | Uint8Array): Promise<Answer> {
  const reply = await connection.request(subject, body, { timeout: BULK_TIMEOUT_MS });
  const answer = reply.data.length === 0 ? {} : reply.json<{ error?: { description: string } }>();
  if (answer.error) throw new Error(answer.error.description);
  return answer as Answer;
}

/** Hands `save` the stream as it is now, in the server's own compressed form. */
export async function snapshotStream(
  connection: NatsConnection,
  stream: string,
  save: (chunks: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<StreamDescription> {
  const inbox = connection.subscribe(createInbox(NODE_INBOX_PREFIX));
  const silence = setTimeout(() => inbox.unsubscribe(), BULK_TIMEOUT_MS);
  async function* chunks(): AsyncIterable<Uint8Array> {
    let count = 0;
    for await (const message of inbox) {
      const { data, headers, reply } = message;
      if (data.length === 0 && SNAPSHOT_DONE.includes(headers?.code ?? 0)) return;
      if (data.length === 0) throw new Error(`the server gave the snapshot up: ${headers?.description}`);
      // Chunks are plain messages, which a reconnect can lose. Their reply subjects end in their numbers.
      if (reply && !reply.endsWith(`.${++count}`)) throw new Error('a part of the snapshot was lost on the way');
      yield data;
      message.respond();
      silence.refresh();
    }
    throw new Error('the server stopped sending the snapshot');
  }
  try {
    // The consumers of alerts hold each endpoint's place in them.
    const request = JSON.stringify({ deliver_subject: inbox.getSubject(), no_consumers: stream !== ALERTS_STREAM });
    const { config, state } = await ask<StreamDescription>(connection, `$JS.API.STREAM.SNAPSHOT.${stream}`, request);
    const clientId = connection.info?.client_id;
    await save(chunks());
    if (connection.info?.client_id !== clientId) throw new Error('the connection broke during the snapshot');
    return { config, state };
  } finally {
    clearTimeout(silence);
    inbox.unsubscribe();
  }
}

export async function restoreStream(
  connection: NatsConnection,
  description: StreamDescription,
  file: string,
): Promise<void> {
  const subject = `$JS.API.STREAM.RESTORE.${description.config.name}`;
  const started = await ask<{ deliver_subject: string }>(connection, subject, JSON.stringify(description));
  // Opened only now: a stream that fails before anyone reads it ends the process.
  for await (const chunk of createReadStream(file)) await ask(connection, started.deliver_subject, chunk as Buffer);
  await ask(connection, started.deliver_subject, '');
}
