import type { Reply } from '@tranche/contracts';
import type { KillSwitchView, PortfolioView, PositionView } from '@tranche/risk';
import { useState, type ReactNode } from 'react';
import { call, useCanTrade } from '../data/api';
import { averagePrice, clock, counted, figure, fixed, inWords, keyOf, money, NONE } from '../data/figures';
import { useReader } from '../data/use-read';
import { Button, Empty, Meter, Panel, Profit } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';
import { confirmKill, confirmLift, editRiskLimits, LIMIT_NAMES } from './risk-dialogs';

const RISK_MS = 1_500;
const NEAR_LIMIT = 0.8;

type PortfolioRow = PortfolioView & { readonly isKilled: boolean };
type PositionRow = PositionView & { readonly portfolio: string };
type Risk = { killSwitch: KillSwitchView; portfolios: PortfolioRow[] };

async function readRisk(): Promise<Reply<Risk>> {
  const whole = await call<Pick<Risk, 'killSwitch'>>('risk.show');
  if (!whole.ok) return whole;
  const { killSwitch } = whole;
  const portfolios: PortfolioRow[] = [];
  for (const portfolio of killSwitch.portfolios.toSorted()) {
    const reply = await call<{ portfolio: PortfolioView }>('risk.show', { portfolio });
    if (!reply.ok) return reply;
    const isKilled = killSwitch.engaged.some((kill) => (kill.portfolio ?? portfolio) === portfolio);
    portfolios.push({ ...reply.portfolio, isKilled });
  }
  return { ok: true, killSwitch, portfolios };
}

function Used({ limits, exposure }: PortfolioView): ReactNode {
  const share = Number(exposure.openNotional) / Number(limits.maxOpenNotional);
  return limits.maxOpenNotional && <Meter share={share} tone={share >= NEAR_LIMIT ? 'Pause' : 'Placing'} />;
}

function Status({ isKilled, hold }: PortfolioRow): ReactNode {
  const [tone, word] = isKilled ? ['Terminate', 'Killed'] : hold ? ['Pause', 'Held'] : ['Placed', 'Trading'];
  return (
    <span className={`badge ${tone}`} title={hold ?? undefined}>
      {word}
    </span>
  );
}

const PORTFOLIOS: Column<PortfolioRow>[] = [
  textColumn('Portfolio', 110, ({ name }) => <b>{name}</b>),
  textColumn('Status', 80, (row) => <Status {...row} />),
  figureColumn('Live orders', 84, ({ exposure }) => figure(exposure.liveOrders)),
  figureColumn('Profit today', 100, ({ exposure }) => <Profit value={exposure.dailyPnl} />),
  figureColumn('Open notional', 110, ({ exposure }) => fixed(exposure.openNotional, 0)),
  textColumn('Of its limit', 110, (row) => <Used {...row} />),
  ...LIMIT_NAMES.map((name) => figureColumn<PortfolioRow>(inWords(name), 140, ({ limits }) => figure(limits[name]))),
];

const POSITIONS: Column<PositionRow>[] = [
  textColumn('Portfolio', 110, ({ portfolio }) => portfolio),
  textColumn('Instrument', 130, ({ symbol, venue }) => (
    <>
      <b>{symbol}</b> <span className="faint">{venue}</span>
    </>
  )),
  figureColumn('Position', 90, ({ quantity }) => figure(quantity)),
  figureColumn('Still to buy', 90, (row) => figure(row.openBuyQuantity)),
  figureColumn('Still to sell', 90, (row) => figure(row.openSellQuantity)),
  figureColumn('Avg price', 100, (row) => averagePrice(row.averagePrice, row)),
  figureColumn('Mark', 100, (row) => averagePrice(row.markPrice, row)),
  figureColumn('Realised', 100, (row) => <Profit value={row.realizedPnl} />),
  figureColumn('Unrealised', 100, (row) => <Profit value={row.unrealizedPnl} />),
  figureColumn('Fees', 90, ({ fees }) => money(fees)),
  figureColumn('Net profit', 100, (row) => <Profit value={row.netPnl} />),
];

function KillSwitch({ engaged, unconfirmedShards }: Partial<KillSwitchView>): ReactNode {
  const canTrade = useCanTrade();
  return (
    <section className="panel kill-switch" aria-label="Kill switch">
      <header>
        <h2>Kill switch</h2>
        {engaged && (
          <span className={`badge ${engaged.length > 0 ? 'Terminate' : 'Init'}`}>
            {engaged.length > 0 ? 'Engaged' : 'Off'}
          </span>
        )}
        <span className="muted">
          {unconfirmedShards?.length
            ? `Waiting for ${counted(unconfirmedShards.length, 'shard')}`
            : 'Terminates live orders and refuses new ones'}
        </span>
        <div className="tools">
          {canTrade && (
            <Button className="danger" onClick={() => confirmKill()}>
              Kill everything…
            </Button>
          )}
        </div>
      </header>
      {engaged?.map(({ portfolio, operator, at }) => (
        <footer key={portfolio ?? ''}>
          <b>{portfolio ?? 'Every portfolio'}</b> killed at {clock(at)} by {operator ?? NONE}
          <div className="tools">
            {canTrade && <Button onClick={() => confirmLift(portfolio ?? undefined)}>Lift…</Button>}
          </div>
        </footer>
      ))}
    </section>
  );
}

export function RiskPage(): ReactNode {
  const { data, problem } = useReader('risk', readRisk, { everyMs: RISK_MS });
  const [cursor, setCursor] = useState<string>();
  const canTrade = useCanTrade();
  const portfolios = data?.portfolios ?? [];
  const chosen = portfolios.find(({ name }) => name === cursor) ?? portfolios[0];
  const positions = portfolios.flatMap(({ name, positions: held }) => held.map((it) => ({ ...it, portfolio: name })));
  const tools = canTrade && chosen && (
    <>
      <Button onClick={() => editRiskLimits(chosen)}>Edit limits…</Button>
      <Button disabled={chosen.isKilled} onClick={() => confirmKill(chosen.name)}>
        Kill {chosen.name}…
      </Button>
    </>
  );
  return (
    <div className="risk">
      <KillSwitch {...data?.killSwitch} />
      <Panel title="Portfolios" tools={tools} problem={problem}>
        <Table
          isMain
          label="Portfolios"
          columns={PORTFOLIOS}
          rows={portfolios}
          keyOf={({ name }) => name}
          cursor={chosen?.name}
          onCursor={({ name }) => setCursor(name)}
          onEdit={canTrade ? editRiskLimits : undefined}
          empty={data && <Empty title="No portfolio yet">A portfolio appears with its first order.</Empty>}
        />
      </Panel>
      <Panel title="Positions">
        <Table
          label="Positions"
          columns={POSITIONS}
          rows={positions}
          keyOf={(row) => `${row.portfolio}\t${keyOf(row)}`}
          empty={data && <Empty title="No positions" />}
        />
      </Panel>
    </div>
  );
}
