import { hashText, InputError, settingsSchema, type Micros, type Setup } from '@tranche/contracts';
import { CONFLICT, FORMAT_VERSION, readable, type KeyValue, type Versioned } from '@tranche/runtime';

const CLUSTER_KEY = 'cluster';
/** Characters. Escaped and encoded, a piece still fits in one message. */
const PIECE_LENGTH = 200_000;

export const DEPLOYMENT_CHANGED = 'deployment';

/** What a cluster runs. */
export interface Deployment {
  readonly setup: Setup;
  /** With this, time is the feed's watermark. Without, it is the wall clock. */
  readonly replay?: { readonly feedId: string; readonly startsAt: Micros };
}

/** Until something is deployed, time stands still, so that data of any date can follow. */
export const NOTHING_DEPLOYED: Deployment = {
  setup: { ...settingsSchema.parse({ instruments: [] }), profiles: [] },
  replay: { feedId: '', startsAt: 0 },
};

export interface ClusterRecord extends Versioned {
  readonly shardCount: number;
  readonly deployment?: { readonly id: string; readonly pieces: number };
}

interface Piece extends Versioned {
  readonly text: string;
}

const pieceKey = (id: string, index: number): string => `deployment.${id}.${index}`;

export function contentId(text: string): string {
  return [hashText(text), hashText(`${text.length}${text}`)].map((hash) => hash.toString(36)).join('-');
}

export async function readCluster(control: KeyValue): Promise<ClusterRecord | undefined> {
  const stored = await control.get<ClusterRecord>(CLUSTER_KEY);
  return stored && readable(stored.value);
}

/** The first caller fixes the number of shards, since every stored actor's place depends on it. */
export async function ensureCluster(control: KeyValue, shardCount: number): Promise<ClusterRecord> {
  const stored = await control.get<ClusterRecord>(CLUSTER_KEY);
  const record = stored ? readable(stored.value) : { version: FORMAT_VERSION, shardCount };
  // Writing it back proves that the read was not stale, so a node never opens its shards under older settings.
  const written = await control.put(CLUSTER_KEY, record, stored?.revision ?? 0);
  return written === CONFLICT ? ensureCluster(control, shardCount) : record;
}

export async function readDeployment(control: KeyValue, { deployment }: ClusterRecord): Promise<Deployment> {
  if (deployment === undefined) return NOTHING_DEPLOYED;
  let text = '';
  for (let index = 0; index < deployment.pieces; index++) {
    const piece = await control.get<Piece>(pieceKey(deployment.id, index));
    if (piece === undefined) throw new Error(`piece ${index} of the deployment is missing`);
    text += readable(piece.value).text;
  }
  return JSON.parse(text) as Deployment;
}

/** Pieces are named by content and never change, so the switch is the one write that names them. */
export async function writeDeployment(control: KeyValue, deployment: Deployment): Promise<string> {
  const text = JSON.stringify(deployment);
  const id = contentId(text);
  const pieces = Math.ceil(text.length / PIECE_LENGTH);
  const stored = await control.get<ClusterRecord>(CLUSTER_KEY);
  if (stored === undefined) throw new InputError('there is no Tranche cluster on these servers: start a node first');
  if (stored.value.deployment?.id === id) return id;
  for (let index = 0; index < pieces; index++) {
    const piece = { version: FORMAT_VERSION, text: text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH) };
    await control.put(pieceKey(id, index), piece, 0);
  }
  const switched = await control.put(CLUSTER_KEY, { ...stored.value, deployment: { id, pieces } }, stored.revision);
  return switched === CONFLICT ? writeDeployment(control, deployment) : id;
}
