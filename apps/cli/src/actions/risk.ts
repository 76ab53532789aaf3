import { note } from '@tranche/reports/stdout';
import { terminalFacts, terminalTable, terminalText, figureText } from '@tranche/reports/terminal';
import type { KillSwitchView, PortfolioView } from '@tranche/risk';
import { print, signature, withClient, type ChangeFlags } from '../remote/session';

const LIMITS = {
  maxOrderNotional: 'Max order notional',
  maxPositionNotional: 'Max position notional',
  maxOpenNotional: 'Max open notional',
  maxDailyLoss: 'Max daily loss',
} as const satisfies Record<keyof PortfolioView['limits'], string>;
const LIMIT_NAMES = Object.keys(LIMITS) as (keyof typeof LIMITS)[];
const PORTFOLIOS_NAMED = 20;

export type RiskFlags = ChangeFlags & { readonly portfolio?: string };
export type LimitFlags = RiskFlags & PortfolioView['limits'];

function killSwitchText({ engaged, unconfirmedShards }: KillSwitchView): string {
  const lines = engaged.map(({ portfolio, operator, at }) => {
    const scope = portfolio === null ? 'all portfolios' : `portfolio ${portfolio}`;
    return `Kill switch: ENGAGED for ${scope} since ${at}${operator ? `, by ${operator}` : ''}`;
  });
  if (lines.length === 0) lines.push('Kill switch: off');
  if (unconfirmedShards.length > 0) lines.push(`Not yet stored by ${unconfirmedShards.join(', ')}`);
  return lines.map(terminalText).join('\n');
}

function portfolioFacts({ name, limits, hold, exposure }: PortfolioView): string {
  return terminalFacts([
    ['Portfolio', name],
    ['Held', hold ?? undefined],
    ['Live orders', figureText(exposure.liveOrders, 'exact')],
    ['Open notional', figureText(exposure.openNotional, 'amount')],
    ['Profit today', figureText(exposure.dailyPnl, 'amount')],
    ...LIMIT_NAMES.map(
      (limit) => [LIMITS[limit], limits[limit] ? figureText(limits[limit], 'exact') : 'none'] as const,
    ),
  ]);
}

function positionTable({ positions }: PortfolioView): string {
  return terminalTable({
    columns: [
      ...['Symbol', 'Venue'].map((title) => ({ title })),
      ...['Position', 'Open buys', 'Open sells'].map((title) => ({ title, figure: 'exact' as const })),
      ...['Average', 'Mark'].map((title) => ({ title, figure: 'price' as const })),
      ...['Realised', 'Unrealised', 'Fees', 'Net'].map((title) => ({ title, figure: 'amount' as const })),
    ],
    rows: positions.map((it) => [
      ...[it.symbol, it.venue, it.quantity, it.openBuyQuantity, it.openSellQuantity, it.averagePrice, it.markPrice],
      ...[it.realizedPnl, it.unrealizedPnl, it.fees, it.netPnl],
    ]),
  });
}

export function show(flags: RiskFlags): Promise<void> {
  return withClient(flags, async (client) => {
    const killSwitch = await client.killSwitch();
    const names = flags.portfolio === undefined ? killSwitch.portfolios : [flags.portfolio];
    const portfolios = await Promise.all(names.map((name) => client.portfolio(name)));
    const sections = (it: PortfolioView): string[] => [
      portfolioFacts(it),
      ...(it.positions.length > 0 ? [positionTable(it)] : []),
    ];
    print(flags, { killSwitch, portfolios }, () =>
      [killSwitchText(killSwitch), ...portfolios.flatMap(sections)].join('\n\n'),
    );
  });
}

export function limits(flags: LimitFlags): Promise<void> {
  const { portfolio = 'default' } = flags;
  const given = LIMIT_NAMES.filter((name) => flags[name] !== undefined);
  const changes = Object.fromEntries(given.map((name) => [name, /^none$/i.test(flags[name]!) ? null : flags[name]]));
  return withClient(flags, async (client) => {
    const view =
      given.length > 0 ? client.setLimits(portfolio, changes, signature(flags)) : client.portfolio(portfolio);
    print(flags, await view, portfolioFacts);
  });
}

export function kill(flags: RiskFlags): Promise<void> {
  const { portfolio } = flags;
  return withClient(flags, async (client) => {
    const view = await client.kill({ ...signature(flags), portfolio });
    print(flags, view, killSwitchText);
    // A misspelt name would otherwise look like a kill that worked.
    if (portfolio === undefined || view.portfolios.includes(portfolio)) return;
    const known = view.portfolios.slice(0, PORTFOLIOS_NAMED).join(', ') || 'none';
    note(`warning: portfolio ${portfolio} has had no order, so nothing was stopped. Portfolios in use: ${known}`);
  });
}

export function lift(flags: RiskFlags): Promise<void> {
  return withClient(flags, async (client) =>
    print(flags, await client.lift({ ...signature(flags), portfolio: flags.portfolio }), killSwitchText),
  );
}
