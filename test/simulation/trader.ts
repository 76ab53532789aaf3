import type { Micros } from '@tranche/contracts';
import type { Answer, Body, Exchange } from '../audit/evidence';
import type { Dice } from './dice';
import { randomCommand, randomOrder, type OrderStyle } from './random-orders';

const RETRY_MS = 100;
const MAX_COMMANDS = 5;

/** A client's way to the system, simulated or real. */
export interface Line {
  /** Undefined if no answer comes. */
  call(operation: string, body: object): Promise<Answer | undefined>;
  sleep(delayMs: number): Promise<void>;
  now(): number;
  marketTime(): Micros;
}

export function isDefinite(answer: Answer | undefined): answer is Answer {
  return answer !== undefined && answer.error?.code !== 'unavailable' && answer.error?.code !== 'overloaded';
}

/** Gives random orders and commands, repeats each until it has a definite answer, and keeps the record of both. */
export class Trader {
  readonly exchanges: Exchange[] = [];
  /** Submits that wait for their answer. */
  submitting = 0;
  private requests = 0;

  constructor(
    private readonly line: Line,
    private readonly style: OrderStyle & { readonly thinkMs: number },
  ) {}

  /** Resolves when the order has settled or was refused. */
  async work(dice: Dice, id: string, fields: object = {}): Promise<void> {
    const { line, style } = this;
    this.submitting++;
    let { order } = await this.command('order.submit', {
      ...randomOrder(dice, id, line.marketTime(), style),
      ...fields,
    });
    this.submitting--;
    for (let left = dice.int(0, MAX_COMMANDS); order && !order.settled; left--) {
      await line.sleep(dice.int(0, left > 0 ? style.thinkMs : 3 * style.thinkMs));
      const [operation, body] = randomCommand(dice, order, style);
      const answer = await (left > 0 ? this.command(operation, { id, ...body }) : this.ask('order.get', { id }));
      order = answer.order ?? order;
    }
    // A finished order is answered from its entry.
    if (!order || !dice.chance(0.3)) return;
    await line.sleep(dice.int(0, 3 * style.thinkMs));
    await this.command('order.terminate', { id });
  }

  /** Without a portfolio it kills everything. */
  async killAndLift(portfolio: string | undefined, holdMs: number): Promise<void> {
    await this.command('risk.kill', { portfolio });
    await this.line.sleep(holdMs);
    await this.command('risk.lift', { portfolio });
  }

  showPortfolios(): Promise<Answer[]> {
    return Promise.all(this.style.portfolios.map((portfolio) => this.ask('risk.show', { portfolio })));
  }

  command(operation: string, body: object): Promise<Answer> {
    return this.ask(operation, { ...body, requestId: `request-${++this.requests}` });
  }

  private async ask(operation: string, body: Body): Promise<Answer> {
    const { line } = this;
    const exchange: Exchange = { operation, body, sentAt: line.now(), answeredAt: Infinity };
    this.exchanges.push(exchange);
    for (;;) {
      const answer = await line.call(operation, body);
      if (isDefinite(answer)) return Object.assign(exchange, { answer, answeredAt: line.now() }).answer;
      await line.sleep(RETRY_MS);
    }
  }
}
