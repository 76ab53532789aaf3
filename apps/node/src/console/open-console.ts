import type { Algorithms } from '@tranche/orders';
import type { HttpServer, Routes } from '../http/http-server';
import { Access } from './access';
import type { ConsoleOptions } from './routes';

/** The console of one HTTP server. Its settings are checked at once; the rest loads when it is served. */
export class TradingConsole {
  private readonly options: ConsoleOptions;

  constructor(
    private readonly http: HttpServer,
    files: string,
  ) {
    this.options = { access: new Access(process.env), files, serverUrl: http.url };
  }

  routes(algorithms: Algorithms): Routes {
    return async (scope, node) => {
      const [{ consoleRoutes }, { liveDesk }] = await Promise.all([import('./routes'), import('./live-desk')]);
      await consoleRoutes(scope, liveDesk(node, algorithms), this.options);
    };
  }

  async serveBacktest(folder: string): Promise<void> {
    const [{ consoleRoutes }, { backtestDesk }] = await Promise.all([import('./routes'), import('./backtest-desk')]);
    const desk = await backtestDesk(folder);
    await this.http.route((app) => consoleRoutes(app, desk, this.options));
  }
}
