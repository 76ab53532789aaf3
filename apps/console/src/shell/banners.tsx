import type { KillSwitchView } from '@tranche/risk';
import type { ReactNode } from 'react';
import { useSession } from '../data/api';
import { useSignal } from '../data/signal';
import { link } from '../data/stream';
import { useRead } from '../data/use-read';

const KILL_MS = 2_000;

const OUTAGES = {
  lost: ['Connection lost.', 'What you see is out of date. Reconnecting…'],
  stale: ['The node cannot read the store.', 'What you see may be out of date. It keeps trying…'],
} as const;

export function Banners(): ReactNode {
  const state = useSignal(link);
  const { data } = useRead<{ killSwitch: KillSwitchView }>('risk.show', useSession().isBacktest ? null : {}, KILL_MS);
  const killed = data?.killSwitch.engaged.map(({ portfolio }) => portfolio ?? 'every portfolio') ?? [];
  return (
    <>
      {(state === 'lost' || state === 'stale') && (
        <p role="alert" className="banner warn">
          <strong>{OUTAGES[state][0]}</strong> {OUTAGES[state][1]}
        </p>
      )}
      {killed.length > 0 && (
        <p role="alert" className="banner kill">
          <strong>The kill switch is engaged</strong> for {killed.join(', ')}. New orders are refused.
        </p>
      )}
    </>
  );
}
