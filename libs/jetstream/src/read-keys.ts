import { JetStreamApiCodes, type MsgRequest } from '@nats-io/jetstream';
import { createInbox, deadline, type NatsConnection } from '@nats-io/transport-node';
import type { Revised } from '@tranche/runtime';
import { bucketPrefix, bucketStream, NODE_INBOX_PREFIX } from './names';

interface Answer {
  readonly message?: { readonly seq: number; readonly data?: string };
  readonly error?: { readonly err_code: number; readonly description: string };
}

/**
 * Reads many keys from the bucket's leader, on one inbox and under one deadline. The client library's own read takes
 * a timer and a stack trace for each key, which was most of the time that a large shard needed to recover.
 */
export async function readKeys<Value>(
  connection: NatsConnection,
  bucket: string,
  keys: readonly string[],
  timeoutMs: number,
): Promise<(Revised<Value> | undefined)[]> {
  if (keys.length === 0) return [];
  const inbox = `${createInbox(NODE_INBOX_PREFIX)}.`;
  const answers = new Map<number, string>();
  const subscription = connection.subscribe(`${inbox}*`, {
    callback(error, message) {
      if (!error) answers.set(Number(message.subject.slice(inbox.length)), message.string());
      if (error || answers.size === keys.length) subscription.unsubscribe();
    },
  });
  try {
    keys.forEach((key, index) => {
      const query: MsgRequest = { last_by_subj: bucketPrefix(bucket) + key };
      const subject = `$JS.API.STREAM.MSG.GET.${bucketStream(bucket)}`;
      connection.publish(subject, Buffer.from(JSON.stringify(query)), { reply: inbox + index });
    });
    await deadline(subscription.closed, timeoutMs);
  } finally {
    subscription.unsubscribe();
  }
  return keys.map((_, index) => valueIn<Value>(answers.get(index)));
}

function valueIn<Value>(answer: string | undefined): Revised<Value> | undefined {
  if (!answer) throw new Error('JetStream did not answer');
  const { message, error } = JSON.parse(answer) as Answer;
  if (error?.err_code === JetStreamApiCodes.NoMessageFound) return undefined;
  if (!message) throw new Error(error?.description);
  return { value: JSON.parse(Buffer.from(message.data ?? '', 'base64').toString()) as Value, revision: message.seq };
}
