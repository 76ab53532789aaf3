import { ORDER_KIND, VENUE_KIND, type Killed, type KillView } from '@tranche/contracts';
import type { ActorKind } from '@tranche/runtime';
import {
  GUARD_KIND,
  KILL_SWITCH_ADDRESS,
  NEVER_KILLED,
  type GuardMessage,
  type Kill,
  type KillSwitchMessage,
  type SwitchPosition,
} from './messages';

interface GuardState {
  readonly format: 1;
  readonly position: SwitchPosition;
}

export interface Guard {
  readonly kind: ActorKind<GuardState, never, GuardMessage>;
  readonly kills: KillView;
}

class ShardKills implements KillView {
  position = NEVER_KILLED;
  private byPortfolio = new Map<string | null, Kill>();

  get generation(): number {
    return this.position.generation;
  }

  set(position: SwitchPosition): void {
    this.position = position;
    this.byPortfolio = new Map(position.kills.map((kill) => [kill.portfolio, kill]));
  }

  isEngaged(portfolio: string): boolean {
    return this.covers(portfolio, (kill) => kill.engaged);
  }

  isKilled(portfolio: string, generation: number): boolean {
    return generation < this.generation && this.covers(portfolio, (kill) => kill.generation > generation);
  }

  private covers(portfolio: string, applies: (kill: Kill) => boolean): boolean {
    return [this.byPortfolio.get(null), this.byPortfolio.get(portfolio)].some((kill) => kill && applies(kill));
  }
}

/** One shard's journalled copy of the kill switch. Make a new one each time that the shard starts. */
export function createGuard(): Guard {
  const kills = new ShardKills();
  const kind: Guard['kind'] = {
    name: GUARD_KIND,
    storage: 'checkpoint',
    restore(shard, state) {
      kills.set(state?.position ?? NEVER_KILLED);
      return {
        deadline: Infinity,
        finished: false,
        wake() {},
        fail() {},
        receive({ position }, step) {
          if (position.revision <= kills.position.revision) return;
          if (position.generation > kills.generation) {
            const { operator } = position.kills.at(-1)!;
            const killed: Killed = operator === undefined ? { type: 'killed' } : { type: 'killed', operator };
            // Orders hear first, so that none replaces a child that its venue has just cancelled.
            step.broadcast(ORDER_KIND, killed);
            step.broadcast(VENUE_KIND, killed);
          }
          kills.set(position);
          step.save({ format: 1, position });
          const confirmation: KillSwitchMessage = { type: 'confirm', shard, revision: position.revision };
          step.send(KILL_SWITCH_ADDRESS, 'confirm', confirmation);
        },
      };
    },
  };
  return { kind, kills };
}
