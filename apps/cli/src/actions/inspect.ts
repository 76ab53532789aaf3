import { openHttp, TradingConsole } from '@tranche/node';
import { CONSOLE_FILES } from '../bundled';
import { runService } from './service';

export interface InspectFlags {
  readonly httpPort: number;
}

export function inspect(folder: string, { httpPort }: InspectFlags): Promise<never> {
  return runService(async (service) => {
    const http = await openHttp(httpPort);
    service.onStop(() => http.close());
    await new TradingConsole(http, CONSOLE_FILES).serveBacktest(folder);
    console.log(`ready: open ${http.url}`);
    await new Promise(() => undefined);
  });
}
