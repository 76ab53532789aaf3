import type { Alert, AlertPage, AlertQuery } from '@tranche/engine';
import type {
  Activity,
  LeftOut,
  LimitsPage,
  MonitoringInput,
  NbboPage,
  PriceLimits,
  TrackedNbbo,
} from '@tranche/monitoring';
import type { CommandOptions } from './operations';

type Call = <Body extends object>(operation: string, body?: unknown) => Promise<Body>;
type SetLimits = MonitoringInput<'limits.set'>;

export type AlertFilter = Partial<Pick<AlertQuery, 'code' | 'unacknowledged'>> & { readonly pageSize?: number };

/** Alerts, price limits, the NBBO and order flow. Pages are fetched as a loop needs them. */
export class MonitoringClient {
  constructor(private readonly call: Call) {}

  /** Newest first. */
  async *alerts({ pageSize, ...filter }: AlertFilter = {}): AsyncGenerator<Alert, void> {
    let page: AlertPage | undefined;
    do {
      page = await this.call<AlertPage>('alerts.list', { ...filter, limit: pageSize, earlier: page?.earlier });
      yield* page.alerts;
    } while (page.earlier !== undefined);
  }

  /** The first acknowledgement stands. */
  async acknowledge(id: string, operator: string): Promise<Alert> {
    return (await this.call<{ alert: Alert }>('alerts.ack', { id, operator })).alert;
  }

  async *limits(symbol?: string): AsyncGenerator<PriceLimits, void> {
    for await (const page of this.pages<LimitsPage>('limits.list', symbol)) yield* page.limits;
  }

  /** A field that is left out stays as it is, and null empties it. `replace` makes these rows the whole table. */
  setLimits(limits: SetLimits['limits'], options?: Omit<SetLimits, 'limits'>): Promise<{ changed: number }> {
    return this.call('limits.set', { ...options, limits });
  }

  removeLimits(symbols: readonly string[], options?: CommandOptions): Promise<{ changed: number }> {
    return this.call('limits.remove', { ...options, symbols });
  }

  async *nbbo(symbol?: string): AsyncGenerator<TrackedNbbo, void> {
    for await (const page of this.pages<NbboPage>('monitor.nbbo', symbol)) yield* page.nbbo;
  }

  /** A setting that is left out goes back to its default. */
  async setQuoteSettings(settings: MonitoringInput<'monitor.settings'>): Promise<void> {
    await this.call('monitor.settings', settings);
  }

  sendQuotes(batch: MonitoringInput<'monitor.quotes'>): Promise<Record<'taken' | 'late' | 'outsideHours', number>> {
    return this.call('monitor.quotes', batch);
  }

  sendTrades(batch: MonitoringInput<'monitor.trades'>): Promise<Record<'taken' | 'empty' | 'outsideHours', number>> {
    return this.call('monitor.trades', batch);
  }

  async setSectors(tables: MonitoringInput<'monitor.sectors'>): Promise<void> {
    await this.call('monitor.sectors', tables);
  }

  sendFix(batch: MonitoringInput<'monitor.fix'>): Promise<{ counted: number; leftOut: LeftOut }> {
    return this.call('monitor.fix', batch);
  }

  /** The open and the latest closed minutes, by sector. */
  activity(): Promise<Activity> {
    return this.call('monitor.activity');
  }

  private async *pages<Page extends { next?: string }>(operation: string, symbol?: string): AsyncGenerator<Page, void> {
    let page: Page | undefined;
    do yield (page = await this.call<Page>(operation, { symbol, after: page?.next }));
    while (page.next !== undefined);
  }
}
