import type { Revised } from '../ports';
import { applyChanges, FORMAT_VERSION, readable, type Entry } from '../records';
import { blankImage, type Image } from './resident';

export function imageOf(stored: Revised<Entry> | undefined): Image {
  const image = blankImage();
  if (stored === undefined) return image;
  const { state, position, outbox } = readable(stored.value);
  applyChanges(image.outbox, outbox);
  return { ...image, state, position, entryPosition: position, entryRevision: stored.revision };
}

export function entryOf({ position, state, outbox }: Image): { -readonly [Key in keyof Entry]: Entry[Key] } {
  return { version: FORMAT_VERSION, position, state, outbox: outbox.size > 0 ? [...outbox] : undefined };
}
