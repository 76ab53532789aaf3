import { useEffect, type ReactNode } from 'react';
import { loadSession, session, useCanTrade, useSession } from '../data/api';
import { useSignal } from '../data/signal';
import { link, stayConnected } from '../data/stream';
import { OrderPage } from '../order/order-page';
import { openTicket } from '../ticket/ticket';
import { dialog } from '../ui/dialog';
import { useKeys } from '../ui/keys';
import { Notices } from '../ui/notices';
import { Empty } from '../ui/parts';
import { Banners } from './banners';
import { openHelp } from './help';
import { Login } from './login';
import { PageGuard } from './page-guard';
import { pagesOf } from './pages';
import { go, route } from './route';
import { TopBar } from './top-bar';

/** A replay can load other instruments into a running cluster. */
const SESSION_MS = 10_000;

void stayConnected();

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
