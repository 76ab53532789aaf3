import { DiscardPolicy, StorageType, type JetStreamManager, type StoredMsg } from '@nats-io/jetstream';
import type { Acknowledgement, Alert, AlertPage, AlertQuery, AlertStore } from '@tranche/engine';
import { CONFLICT, FORMAT_VERSION, readable, type Versioned } from '@tranche/runtime';
import { asConflict } from '../conditional';
import { acknowledgementSubject, ALERTS_STREAM, alertSubject } from '../names';

const READS_AT_ONCE = 50;
/** A filter that matches little gives short pages instead of a slow answer. */
const MAX_READS_PER_PAGE = 2_000;

interface Stored<Value> extends Versioned {
  readonly value: Value;
}

export function storedValue<Value>(message: Pick<StoredMsg, 'json'>): Value {
  return readable(message.json<Stored<Value>>()).value;
}

/** Nothing is evicted: an alert whose subject had been emptied could be stored a second time. */
export async function createAlertStream(manager: JetStreamManager, replicas: number): Promise<void> {
  await manager.streams.add({
    name: ALERTS_STREAM,
    subjects: [alertSubject('*'), acknowledgementSubject('*')],
    storage: StorageType.File,
    discard: DiscardPolicy.New,
    num_replicas: replicas,
  });
}

export type AlertNews = Alert | ({ readonly type: 'acknowledgement'; readonly id: string } & Acknowledgement);

/** Each alert and each acknowledgement has a subject of its own, which takes one message. */
export class JetStreamAlerts implements AlertStore {
  constructor(
    private readonly manager: JetStreamManager,
    private readonly onStored: (news: AlertNews) => void,
  ) {}

  async add(alert: Alert): Promise<void> {
    if (await this.create(alertSubject(alert.id), alert)) this.onStored(alert);
  }

  async list({ earlier = Infinity, limit, code, unacknowledged }: AlertQuery): Promise<AlertPage> {
    const { first_seq, last_seq } = (await this.manager.streams.info(ALERTS_STREAM)).state;
    const [first, last] = [Math.max(1, first_seq), Math.min(earlier - 1, last_seq)];
    const alerts: Alert[] = [];
    let next = last;
    while (next >= first && alerts.length < limit && last - next < MAX_READS_PER_PAGE) {
      const length = Math.min(READS_AT_ONCE, next - first + 1);
      for (const alert of await Promise.all(Array.from({ length }, (_, back) => this.alertAt(next - back)))) {
        if (alerts.length === limit) break;
        next--;
        if (alert && alert.code === (code ?? alert.code) && !(unacknowledged && alert.acknowledged)) alerts.push(alert);
      }
    }
    return { alerts, earlier: next >= first ? next + 1 : undefined };
  }

  async acknowledge(id: string, acknowledgement: Acknowledgement): Promise<Alert | undefined> {
    const alert = await this.read<Alert>(alertSubject(id));
    if (!alert) return undefined;
    if (await this.create(acknowledgementSubject(id), acknowledgement))
      this.onStored({ type: 'acknowledgement', id, ...acknowledgement });
    return this.withAcknowledgement(alert);
  }

  /** False if the subject already has its message. */
  private async create(subject: string, value: unknown): Promise<boolean> {
    const data = JSON.stringify({ version: FORMAT_VERSION, value } satisfies Stored<unknown>);
    const options = { expect: { lastSubjectSequence: 0 } };
    if ((await this.manager.jetstream().publish(subject, data, options).catch(asConflict)) !== CONFLICT) return true;
    // On replicas, a conflict may also be with a write that is undecided, and is then lost.
    if ((await this.read(subject)) === undefined) throw new Error('another write to the alert is undecided');
    return false;
  }

  private async read<Value>(subject: string): Promise<Value | undefined> {
    const message = await this.manager.streams.getMessage(ALERTS_STREAM, { last_by_subj: subject });
    return message ? storedValue<Value>(message) : undefined;
  }

  private async alertAt(seq: number): Promise<Alert | undefined> {
    const message = await this.manager.streams.getMessage(ALERTS_STREAM, { seq });
    return message?.subject.startsWith(alertSubject('')) ? this.withAcknowledgement(storedValue(message)) : undefined;
  }

  private async withAcknowledgement(alert: Alert): Promise<Alert> {
    return { ...alert, acknowledged: await this.read<Acknowledgement>(acknowledgementSubject(alert.id)) };
  }
}
