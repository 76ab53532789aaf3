import { FORMAT_VERSION, type FeedPosition, type JournalRecord, type Position, type StepRecord } from '../records';
import { Checkpointer } from './checkpointer';
import type { Courier } from './courier';
import { entryOf } from './entry-image';
import type { Lifetime } from './lifetime';
import { Projector } from './projector';
import type { Recovered } from './recovery';
import type { Relay } from './relay';
import type { Resident } from './resident';
import type { Stage } from './stage';
import { Writer, type Sealed } from './writer';

export interface RecorderOptions {
  readonly checkpointSteps: number;
  readonly relays: readonly Relay[];
  /** Sees each record once it is acknowledged. */
  readonly onStored: (record: JournalRecord, position: Position) => void;
}

/** Store, then act: gathers steps into records, and lets their effects out once the journal has them. */
export class Recorder {
  readonly writer: Writer;
  readonly projector: Projector;
  feed: FeedPosition | undefined;
  /** Steps that the journal has not acknowledged. */
  unstoredCount = 0;
  private readonly checkpointer: Checkpointer;
  private steps: StepRecord[] = [];
  private stepped: Resident[] = [];

  constructor(
    life: Lifetime,
    private readonly stage: Stage,
    private readonly courier: Courier,
    recovered: Recovered,
    private readonly options: RecorderOptions,
  ) {
    this.feed = recovered.feed;
    this.writer = new Writer(life, recovered.epoch, (after) => this.seal(after));
    this.checkpointer = new Checkpointer(life, stage.residents, options.checkpointSteps, recovered);
    this.projector = new Projector(
      life,
      (resident) => this.evictIfDone(resident),
      () => this.publishCheckpoint(),
    );
    for (const relay of options.relays) relay.onDelivered = () => this.publishCheckpoint();
    for (const [address, image] of recovered.images) this.resume(stage.admit(address, image));
  }

  add(resident: Resident, step: StepRecord): void {
    resident.unstoredSteps++;
    this.unstoredCount++;
    this.steps.push(step);
    this.stepped.push(resident);
    if (step.input === undefined) this.writer.writeEventually();
    else this.writer.writeSoon();
  }

  private resume(resident: Resident): void {
    const { image, kind } = resident;
    for (const [slot, letter] of image.outbox) this.courier.add(resident, slot, letter);
    if (kind.storage === 'entry' && image.entryPosition < image.position)
      this.projector.add(resident, entryOf(image), 0);
    this.evictIfDone(resident);
  }

  private seal(after: Position): Sealed {
    const { steps, stepped } = this;
    this.steps = [];
    this.stepped = [];
    // Entries hold acknowledged states only, so they are taken now, before later steps change the images.
    const entries = new Map<Resident, ReturnType<typeof entryOf>>();
    stepped.forEach((resident, index) => {
      steps[index]!.previous = resident.image.position;
      if (resident.kind.storage === 'entry' && !entries.has(resident)) entries.set(resident, entryOf(resident.image));
    });
    const restated = this.checkpointer.nextSlice(after, steps.length);
    const record = { version: FORMAT_VERSION, after, time: this.stage.time, feed: this.feed, steps, restated };
    const onStored = (position: Position): void => {
      stepped.forEach((resident, index) => this.release(resident, steps[index]!, position));
      this.courier.flush();
      for (const [resident, entry] of entries)
        this.projector.add(resident, Object.assign(entry, { position }), position);
      for (const relay of this.options.relays) relay.add(steps, position);
      if (restated && this.checkpointer.sliceStored()) this.writer.writeSoon();
      if (restated) this.publishCheckpoint();
      this.options.onStored(record, position);
    };
    return { record, onStored };
  }

  private release(resident: Resident, step: StepRecord, position: Position): void {
    resident.unstoredSteps--;
    this.unstoredCount--;
    resident.image.position = position;
    if (step.outbox) for (const [slot, letter] of step.outbox) if (letter) this.courier.add(resident, slot, letter);
  }

  private evictIfDone(resident: Resident): void {
    if (resident.canLeave) this.stage.evict(resident);
  }

  private publishCheckpoint(): void {
    this.checkpointer.publishIfCovered(
      (position) => this.projector.covers(position) && this.options.relays.every((relay) => relay.covers(position)),
    );
  }
}
