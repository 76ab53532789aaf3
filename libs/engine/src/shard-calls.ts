import { subjectToken, type Micros } from '@tranche/contracts';
import type { Address, FeedPosition, Outcome, ShardLoad } from '@tranche/runtime';
import type { Frame, Sync } from './feed/frames';
import type { ListQuery } from './gateway/queries';

/** What a gateway or a feed can ask of a shard. */
export type ShardCall =
  | { readonly type: 'request'; readonly to: Address; readonly message: unknown }
  | { readonly type: 'locate'; readonly actor: Address }
  | { readonly type: 'list'; readonly query: ListQuery }
  | { readonly type: 'status' }
  | { readonly type: 'ping' }
  | Frame
  | Sync;

export interface ShardStatus extends ShardLoad {
  readonly time: Micros;
  readonly feed?: FeedPosition;
}

export type CallShard = <Body>(shard: string, call: ShardCall) => Promise<Outcome<Body>>;

/** Calls go to one node, which listens for as long as it lives. So a call is run once, or is told to go elsewhere. */
export function callTopic(node: string, shard: string): string {
  return `node.${subjectToken(node)}.${shard}`;
}
