import type { Micros } from '@tranche/contracts';
import type { WebSocket } from 'ws';
import { OrderBoard, type OrderFeed } from './order-board';
import type { Frame } from './protocol';

const FRAME_MS = 30;
const HEARTBEAT_MS = 1_000;
const MAX_FRAME_ROWS = 1_000;
/** Nothing more is written to a browser with this many frames unanswered; its changes merge, order by order. */
const MAX_UNANSWERED = 2;
export const DROP_AFTER_MS = 15_000;
export const MAX_BROWSERS = 64;
const TRY_AGAIN_LATER = 1013;

export type Socket = Pick<WebSocket, 'send' | 'close' | 'terminate' | 'on' | 'bufferedAmount'>;

interface Browser {
  readonly socket: Socket;
  readonly changed: Set<string>;
  /** Orders that it has yet to hear of. They wait for `changed`. */
  readonly backlog: Set<string>;
  unanswered: number;
  sentAt: number;
  health?: Frame['health'];
}

/** Sends the blotter to each browser at that browser's own pace. Without one, it does nothing at all. */
export class OrderStream {
  private readonly browsers = new Set<Browser>();
  private running: { readonly board: OrderBoard; readonly timer: NodeJS.Timeout } | undefined;

  constructor(
    private readonly feed: OrderFeed,
    private readonly marketTime: () => Micros,
  ) {}

  add(socket: Socket): void {
    if (this.browsers.size >= MAX_BROWSERS) return socket.close(TRY_AGAIN_LATER);
    const { board } = (this.running ??= {
      board: new OrderBoard(this.feed, (id) => this.browsers.forEach(({ changed }) => changed.add(id))),
      timer: setInterval(() => this.sendFrames(), FRAME_MS),
    });
    const backlog = new Set(board.rows.keys());
    const browser: Browser = { socket, changed: new Set(), backlog, unanswered: 0, sentAt: performance.now() };
    this.browsers.add(browser);
    socket.on('message', () => (browser.unanswered = Math.max(0, browser.unanswered - 1)));
    socket.on('close', () => this.drop(browser));
    this.send(browser, board);
  }

  close(): void {
    for (const browser of this.browsers) this.drop(browser);
  }

  private drop(browser: Browser): void {
    if (!this.browsers.delete(browser)) return;
    browser.socket.terminate();
    if (this.browsers.size > 0) return;
    this.running?.board.close();
    clearInterval(this.running?.timer);
    this.running = undefined;
  }

  private sendFrames(): void {
    const { board } = this.running!;
    board.takeEvents();
    for (const browser of this.browsers) {
      const silentMs = performance.now() - browser.sentAt;
      const hasNews = browser.changed.size + browser.backlog.size > 0 || browser.health !== board.health;
      if (browser.unanswered >= MAX_UNANSWERED || browser.socket.bufferedAmount > 0) {
        if (silentMs > DROP_AFTER_MS) this.drop(browser);
      } else if (hasNews || silentMs >= HEARTBEAT_MS) this.send(browser, board);
    }
  }

  private send(browser: Browser, board: OrderBoard): void {
    const { changed, backlog } = browser;
    const rows: string[] = [];
    const removed: string[] = [];
    for (const ids of [changed, backlog]) {
      for (const id of ids) {
        if (rows.length === MAX_FRAME_ROWS) break;
        changed.delete(id);
        backlog.delete(id);
        const row = board.rows.get(id);
        if (row === undefined) removed.push(id);
        else rows.push(row);
      }
    }
    const isCatchingUp = board.health === 'live' && browser.health !== 'live' && changed.size + backlog.size > 0;
    const health = (browser.health = isCatchingUp && rows.length > 0 ? 'loading' : board.health);
    const rest: Omit<Frame, 'rows'> = { removed, health, isPartial: board.isPartial, time: this.marketTime() };
    browser.socket.send(`{"rows":[${rows.join()}],${JSON.stringify(rest).slice(1)}`);
    browser.unanswered++;
    browser.sentAt = performance.now();
  }
}
