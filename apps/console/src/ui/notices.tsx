import type { ReactNode } from 'react';
import { Signal, useSignal } from '../data/signal';
import { Button } from './parts';

const SHOWN_MS = 4_000;
const MOST = 4;

interface Notice {
  readonly key: number;
  readonly text: string;
  readonly tone: 'done' | 'warn' | 'failed';
}

const notices = new Signal<readonly Notice[]>([]);
let count = 0;

const dismiss = (key: number): void => notices.set(notices.value.filter((notice) => notice.key !== key));

/** Warnings and failures stay until they are dismissed. */
export function notify(text: string, tone: Notice['tone'] = 'done'): void {
  const key = count++;
  notices.set([...notices.value, { key, text, tone }].slice(-MOST));
  if (tone === 'done') setTimeout(() => dismiss(key), SHOWN_MS);
}

export function Notices(): ReactNode {
  return (
    <div className="notices" role="log" aria-label="Notices">
      {useSignal(notices).map(({ key, text, tone }) => (
        <div key={key} className={tone}>
          <span>{text}</span>
          {tone !== 'done' && <Button onClick={() => dismiss(key)}>Dismiss</Button>}
        </div>
      ))}
    </div>
  );
}
