import { keyOf, kindOf, type ActorKind, type Address } from '../actor';
import { CONFLICT } from '../ports';
import {
  applyChanges,
  checkpointKey,
  FORMAT_VERSION,
  readable,
  type ActorChanges,
  type Checkpoint,
  type Entry,
  type FeedPosition,
  type Letter,
  type Position,
} from '../records';
import { imageOf } from './entry-image';
import type { Lifetime } from './lifetime';
import type { Relay } from './relay';
import { blankImage, type Image } from './resident';

const ENTRY_READS_AT_ONCE = 256;

export interface Recovered {
  readonly epoch: Position;
  readonly time: number;
  readonly feed: FeedPosition | undefined;
  readonly images: ReadonlyMap<Address, Image>;
  /** Where the journal was read from, and how many steps came after that. */
  readonly checkpoint: Position;
  readonly stepCount: number;
}

/** What the journal after the checkpoint says of one actor. */
interface Overlay {
  /** The actor's last step before all of this, which its entry must have. */
  readonly base: Position;
  position: Position;
  state: unknown;
  readonly rows: Map<string, unknown>;
  readonly outbox: Map<string, Letter | null>;
}

interface Tail extends Pick<Recovered, 'time' | 'feed' | 'checkpoint' | 'stepCount'> {
  readonly overlays: ReadonlyMap<Address, Overlay>;
}

/** Fences out the former owner, then rebuilds the shard from stored states. No old input is run again. */
export async function recover(
  life: Lifetime,
  owner: string,
  kinds: readonly ActorKind[],
  relays: readonly Relay[],
): Promise<Recovered> {
  const epoch = await life.persist('take the journal over', () => appendEpoch(life, owner));
  const { overlays, ...tail } = await life.persist('read the journal', () => readTail(life, epoch, relays));
  const hasEntry = new Set(kinds.filter((kind) => kind.storage === 'entry').map((kind) => kind.name));
  const images = new Map<Address, Image>();
  const all = [...overlays];
  for (let start = 0; start < all.length; start += ENTRY_READS_AT_ONCE) {
    const batch = all.slice(start, start + ENTRY_READS_AT_ONCE);
    const bases = await loadEntries(
      life,
      batch.filter(([actor]) => hasEntry.has(kindOf(actor))),
    );
    for (const [actor, overlay] of batch) images.set(actor, layOver(bases.get(actor) ?? blankImage(), overlay));
  }
  return { epoch, images, ...tail };
}

async function appendEpoch({ ports, shard }: Lifetime, owner: string): Promise<Position> {
  const { lastRecord: after, expected } = await ports.journal.end(shard);
  const epoch = await ports.journal.append(shard, { version: FORMAT_VERSION, after, owner, steps: [] }, expected);
  if (epoch === CONFLICT) throw new Error('the former owner is still writing');
  return epoch;
}

async function readTail({ ports, shard }: Lifetime, epoch: Position, relays: readonly Relay[]): Promise<Tail> {
  const stored = await ports.control.get<Checkpoint>(checkpointKey(shard));
  const checkpoint = stored ? readable(stored.value).position : 0;
  const overlays = new Map<Address, Overlay>();
  let last = checkpoint;
  let time = 0;
  let feed: FeedPosition | undefined;
  let stepCount = 0;
  for await (const { position, record } of ports.journal.read(shard, last, epoch)) {
    if (readable(record).after !== last) throw new Error(`the journal lacks the record at ${record.after}`);
    for (const step of record.steps) note(overlays, step, position);
    for (const item of record.restated ?? []) note(overlays, item, item.previous);
    for (const relay of relays) relay.add(record.steps, position);
    time = record.time ?? time;
    feed = record.feed ?? feed;
    stepCount += record.steps.length + 1;
    last = position;
  }
  if (last !== epoch) throw new Error(`the journal was read to ${last}, and not to ${epoch}`);
  return { overlays, time, feed, checkpoint, stepCount };
}

function note(overlays: Map<Address, Overlay>, changes: ActorChanges, position: Position): void {
  let overlay = overlays.get(changes.actor);
  if (overlay === undefined) {
    overlay = { base: changes.previous, position, state: undefined, rows: new Map(), outbox: new Map() };
    overlays.set(changes.actor, overlay);
  }
  overlay.position = Math.max(overlay.position, position);
  overlay.state = changes.state ?? overlay.state;
  applyChanges(overlay.rows, changes.rows);
  for (const [slot, letter] of changes.outbox ?? []) overlay.outbox.set(slot, letter);
}

/** A stale read is repeated alone, so that a batch need not be fresh all at once. */
async function loadEntries(life: Lifetime, actors: readonly [Address, Overlay][]): Promise<Map<Address, Image>> {
  const images = new Map<Address, Image>();
  await life.persist('read the entries', async () => {
    const unread = actors.filter(([actor]) => !images.has(actor));
    const stored = await life.ports.entries.getAll<Entry>(unread.map(([actor]) => keyOf(actor)));
    unread.forEach(([actor, { base }], index) => {
      const image = imageOf(stored[index]);
      if (image.position >= base) images.set(actor, image);
    });
    const stale = unread.find(([actor]) => !images.has(actor));
    if (stale) throw new Error(`the entry of ${stale[0]} is older than the checkpoint`);
  });
  return images;
}

function layOver(image: Image, overlay: Overlay): Image {
  if (image.position > 0 && image.position >= overlay.position) return image;
  applyChanges(image.outbox, overlay.outbox);
  return { ...image, position: overlay.position, state: overlay.state ?? image.state, rows: overlay.rows };
}
