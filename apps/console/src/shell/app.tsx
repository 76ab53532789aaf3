import { useEffect, useState, type ReactNode } from 'react';
import { loadSession, logIn, session, useCanTrade, useSession } from '../data/api';
import { useSignal } from '../data/signal';
import { link, stayConnected } from '../data/stream';
import { OrderPage } from '../order/order-page';
import { openTicket } from '../ticket/ticket';
import { dialog, Field } from '../ui/dialog';
import { useKeys } from '../ui/keys';
import { Notices } from '../ui/notices';
import { Button, Empty } from '../ui/parts';
import { Banners } from './banners';
import { openHelp } from './help';
import { PageGuard } from './page-guard';
import { pagesOf } from './pages';
import { go, route } from './route';
import { TopBar } from './top-bar';

/** A replay can load other instruments into a running cluster. */
const SESSION_MS = 10_000;

void stayConnected();

function Login(): ReactNode {
  const [token, setToken] = useState('');
  const [error, setError] = useState<string>();
  useEffect(() => document.querySelector('input')!.focus(), []);
  return (
    <form
      className="login panel"
      onSubmit={(event) => {
        event.preventDefault();
        void logIn(token).then((isKnown) => setError(isKnown ? undefined : 'The node does not accept this token.'));
      }}
    >
      <h1 className="brand">Tranche</h1>
      <Field label="Login token" type="password" value={token} onChange={setToken} error={error} />
      <Button type="submit" className="primary">
        Log in
      </Button>
    </form>
  );
}

function Workspace(): ReactNode {
  const [name, orderId] = useSignal(route);
  const pages = pagesOf(useSession());
  const page = pages.find((each) => each.name === name) ?? pages[0]!;
  const isInspecting = page === pages[0] && orderId;
  const isStale = ['lost', 'stale'].includes(useSignal(link));
  useKeys({
    ...Object.fromEntries(pages.map((each, index) => [index + 1, () => go(each.name)])),
    n: useCanTrade() && openTicket,
    '?': openHelp,
  });
  useEffect(() => void (document.title = `${isInspecting || page.title} · Tranche`), [page, isInspecting]);
  useEffect(() => {
    const timer = setInterval(() => void loadSession(), SESSION_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <>
      <TopBar pages={pages} current={page} />
      <Banners />
      <main className={isStale ? 'stale' : undefined}>
        <PageGuard key={`${name} ${orderId}`}>{isInspecting ? <OrderPage id={orderId} /> : <page.Content />}</PageGuard>
      </main>
      {useSignal(dialog)}
      <Notices />
    </>
  );
}

export function App(): ReactNode {
  const known = useSignal(session);
  const isLost = useSignal(link) === 'lost';
  if (known === 'login') return <Login />;
  if (known) return <Workspace />;
  return isLost && <Empty title="The node does not answer">This page keeps trying.</Empty>;
}
