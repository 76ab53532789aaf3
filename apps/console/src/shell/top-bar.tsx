import type { ReactNode } from 'react';
import { logOut, token, useCanTrade, useSession } from '../data/api';
import { clock, isoOf } from '../data/figures';
import { useSignal } from '../data/signal';
import { link, marketDay, marketTime, type Link } from '../data/stream';
import { openTicket } from '../ticket/ticket';
import { Button } from '../ui/parts';
import { toggleTheme } from '../ui/theme';
import { openHelp } from './help';
import type { Page } from './pages';

const LINK_WORDS: Record<Link, string> = { live: 'Live', loading: 'Loading', stale: 'Stale', lost: 'Offline' };

function Clock(): ReactNode {
  const time = useSignal(marketTime);
  return (
    <span className="muted" title="Market time. Every time in the console is in UTC.">
      <span className="note">{time > 0 ? marketDay() : 'Times in'}</span> {time > 0 && clock(isoOf(time))} UTC
    </span>
  );
}

export function TopBar({ pages, current }: { pages: readonly Page[]; current: Page }): ReactNode {
  const { user, source, isBacktest } = useSession();
  const state = useSignal(link);
  return (
    <header className="top">
      <span className="brand">Tranche</span>
      <nav>
        {pages.map(({ name, title, Badge }, index) => (
          <a
            key={name}
            href={`#/${name}`}
            aria-current={name === current.name && 'page'}
            aria-keyshortcuts={`${index + 1}`}
          >
            {title}
            {Badge && <Badge />}
          </a>
        ))}
      </nav>
      <Clock />
      <span role="status" className={`link ${state}`} title={source}>
        {isBacktest && state === 'live' ? `Backtest: ${source}` : LINK_WORDS[state]}
      </span>
      {!isBacktest && (
        <span className="muted user">
          {user.name} · {user.role}
        </span>
      )}
      <div className="tools">
        {token() && <Button onClick={logOut}>Log out</Button>}
        <Button className="icon" onClick={toggleTheme} aria-label="Light or dark" title="Light or dark">
          <i className="half-moon" />
        </Button>
        <Button className="icon" onClick={openHelp} aria-label="Keys" title="Keys">
          ?
        </Button>
        {useCanTrade() && (
          <Button className="primary" onClick={openTicket} shortcut="N">
            New order
          </Button>
        )}
      </div>
    </header>
  );
}
