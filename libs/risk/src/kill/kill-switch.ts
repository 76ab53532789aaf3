import { refusal, toIso, type AlertEvent, type Refusal } from '@tranche/contracts';
import type { Actor, ActorKind, Step } from '@tranche/runtime';
import {
  guardAddress,
  KILL_SWITCH_KIND,
  NEVER_KILLED,
  type GuardMessage,
  type Kill,
  type KillSwitchMessage,
  type KillSwitchView,
  type SwitchPosition,
  type SwitchRequest,
} from './messages';

const REMEMBERED_REQUESTS = 1_000;

interface SwitchState {
  readonly format: 1;
  readonly position: SwitchPosition;
  readonly requestCount: number;
}

interface RequestRow {
  readonly kind: 'request';
  readonly requestId: string;
  readonly sequence: number;
  readonly type: SwitchRequest['type'];
  readonly portfolio: string | null;
  /** What every shard must have stored before it is answered. */
  readonly revision: number;
}

type SwitchRow =
  | RequestRow
  | { readonly kind: 'portfolio'; readonly name: string }
  | { readonly kind: 'shard'; readonly shard: string; readonly revision: number };

type SwitchStep = Step<SwitchState, SwitchRow, AlertEvent>;

class KillSwitch implements Actor<SwitchState, SwitchRow, KillSwitchMessage, AlertEvent> {
  readonly deadline = Infinity;
  readonly finished = false;
  private readonly portfolios = new Set<string>();
  private readonly confirmed = new Map<string, number>();
  /** Oldest first. */
  private readonly requests: Map<string, RequestRow>;

  constructor(
    private readonly shards: readonly string[],
    private state: SwitchState,
    rows: Iterable<SwitchRow>,
  ) {
    const requests: RequestRow[] = [];
    for (const row of rows) {
      if (row.kind === 'portfolio') this.portfolios.add(row.name);
      else if (row.kind === 'shard') this.confirmed.set(row.shard, row.revision);
      else requests.push(row);
    }
    this.requests = new Map(requests.sort((a, b) => a.sequence - b.sequence).map((row) => [row.requestId, row]));
  }

  wake(): void {}

  fail(): void {}

  receive(message: KillSwitchMessage, step: SwitchStep): void {
    if (message.type === 'show') {
      step.reply({ ok: true, killSwitch: this.view() });
    } else if (message.type === 'register') {
      if (this.portfolios.has(message.portfolio)) return;
      this.portfolios.add(message.portfolio);
      step.put(`portfolio ${message.portfolio}`, { kind: 'portfolio', name: message.portfolio });
    } else if (message.type === 'confirm') {
      const { shard, revision } = message;
      if (revision <= (this.confirmed.get(shard) ?? 0)) return;
      this.confirmed.set(shard, revision);
      step.put(`shard ${shard}`, { kind: 'shard', shard, revision });
    } else {
      const outcome = this.recall(message) ?? this.carryOut(message, step);
      if (typeof outcome !== 'number') step.reply(outcome);
      else if (this.behind(outcome).length > 0) step.defer();
      else step.reply({ ok: true, killSwitch: this.view() });
    }
  }

  /** A kill that comes again after a lift must not engage the switch again. */
  private recall({ requestId, type, portfolio }: SwitchRequest): number | Refusal | undefined {
    const known = requestId === undefined ? undefined : this.requests.get(requestId);
    if (!known) return undefined;
    if (known.type === type && known.portfolio === (portfolio ?? null)) return known.revision;
    return refusal('duplicate_id', `requestId ${requestId} was used for another request`, 'requestId');
  }

  /** Gives the revision to wait for. */
  private carryOut(request: SwitchRequest, step: SwitchStep): number | Refusal {
    const { type, requestId, portfolio = null } = request;
    const { kills } = this.state.position;
    const engaged = kills.find((kill) => kill.portfolio === portfolio && kill.engaged);
    if (type === 'lift' && !engaged && kills.some((kill) => kill.portfolio === null && kill.engaged)) {
      return refusal('invalid_state', 'the kill switch is engaged for everything: lift it without a portfolio');
    }
    if (type === 'kill' && !engaged) this.engage(request, step);
    if (type === 'lift' && engaged) this.lift(engaged, request, step);
    const { revision } = this.state.position;
    if (requestId !== undefined) this.remember({ requestId, type, portfolio, revision }, step);
    return revision;
  }

  private engage(request: SwitchRequest, step: SwitchStep): void {
    const { portfolio = null, operator } = request;
    const { position } = this.state;
    const generation = position.generation + 1;
    const kill: Kill = { portfolio, generation, engaged: true, at: toIso(step.time), ...(operator && { operator }) };
    const kills = [...position.kills.filter((earlier) => earlier.portfolio !== portfolio), kill];
    this.move({ revision: position.revision + 1, generation, kills }, request, step);
  }

  private lift(lifted: Kill, request: SwitchRequest, step: SwitchStep): void {
    const { position } = this.state;
    const kills = position.kills.map((kill) => (kill === lifted ? { ...kill, engaged: false } : kill));
    this.move({ ...position, revision: position.revision + 1, kills }, request, step);
  }

  private move(position: SwitchPosition, { type, portfolio, operator }: SwitchRequest, step: SwitchStep): void {
    step.save((this.state = { ...this.state, position }));
    const message: GuardMessage = { type: 'position', position };
    for (const shard of this.shards) step.send(guardAddress(shard), shard, message);
    const action = type === 'kill' ? 'engaged' : 'lifted';
    const scope = portfolio === undefined ? 'everything' : `portfolio ${portfolio}`;
    step.emit({
      type: 'alert',
      time: step.time,
      code: `kill_${action}`,
      message: `the kill switch was ${action} for ${scope}${operator === undefined ? '' : ` by ${operator}`}`,
      ...(portfolio && { portfolio }),
    });
  }

  private remember(request: Omit<RequestRow, 'kind' | 'sequence'>, step: SwitchStep): void {
    const row: RequestRow = { kind: 'request', sequence: this.state.requestCount, ...request };
    step.save((this.state = { ...this.state, requestCount: row.sequence + 1 }));
    this.requests.set(row.requestId, row);
    step.put(`request ${row.requestId}`, row);
    if (this.requests.size <= REMEMBERED_REQUESTS) return;
    const [oldest] = this.requests.keys();
    this.requests.delete(oldest!);
    step.remove(`request ${oldest}`);
  }

  private behind(revision: number): string[] {
    return this.shards.filter((shard) => (this.confirmed.get(shard) ?? 0) < revision);
  }

  private view(): KillSwitchView {
    const { generation, revision, kills } = this.state.position;
    return {
      generation,
      engaged: kills.flatMap(({ engaged, ...kill }) => (engaged ? [kill] : [])),
      unconfirmedShards: this.behind(revision),
      portfolios: [...this.portfolios].sort(),
    };
  }
}

/** The one actor that orders kills and lifts. It answers a request once every shard's guard has stored the outcome. */
export function createKillSwitchKind(options: {
  readonly shards: readonly string[];
}): ActorKind<SwitchState, SwitchRow, KillSwitchMessage, AlertEvent> {
  return {
    name: KILL_SWITCH_KIND,
    storage: 'checkpoint',
    restore: (_key, state, rows) =>
      new KillSwitch(options.shards, state ?? { format: 1, position: NEVER_KILLED, requestCount: 0 }, rows.values()),
  };
}
