import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@tranche/client';
import { randomSequence } from '@tranche/contracts';
import { sqlText, withConnection } from '@tranche/datafiles';
import { QuoteBoard, quoteSettingsSchema } from '@tranche/monitoring';
import { fixOrder } from '../support/fix-log';
import { CLI, startService } from '../support/processes';
import { resting, writeFlatMarket } from '../support/running-system';
import { startSlackStandIn } from '../support/slack-stand-in';
import {
  median,
  medianSecondsOf,
  percentile,
  secondsOf,
  type Benchmark,
  type Measurement,
  type Workload,
} from './measurement';
import { timeProcess, type ProcessRun } from './whole-process';

const ROWS = 1_000_000;
const MESSAGES = 200_000;
const COMMANDS = 400;
const SYMBOLS = Array.from({ length: 500 }, (_, index) => `S${index}`);
const EXCHANGES = [...'ABJKMNPTVXYZ'];
const OPEN = Date.parse('2026-03-02T14:30:00Z');
const DAY_MS = 390 * 60_000;
const LIMITS = SYMBOLS.map((symbol) => ({
  symbol,
  bidHighTrigger: '100.98',
  bidHighReset: '100.5',
  askLowTrigger: '101.01',
  askLowReset: '101.5',
}));

async function writeTaq({ seed, directory }: Workload, rows: number): Promise<void> {
  const pick = (salt: number, count: number): string => `(hash(16 * (n + ${seed}) + ${salt}) % ${count})::INT`;
  const where = `strftime(make_timestamp(${OPEN}000 + n * ${DAY_MS}000 // ${rows}), '%Y-%m-%dT%H:%M:%S.%fZ') DT,
    '${EXCHANGES.join('')}'[1 + ${pick(1, EXCHANGES.length)}] EX, 'S' || ${pick(2, SYMBOLS.length)} SYMBOL`;
  const cents = (from: number, salt: number): string => `((${from}00 + ${pick(salt, 100)}) / 100)::DECIMAL(9, 2)`;
  const files = {
    quotes: `${cents(100, 3)} BID, 1 + ${pick(4, 20)} BIDSIZ, ${cents(101, 5)} OFR, 1 + ${pick(6, 20)} OFRSIZ`,
    trades: `'F' COND, 1 + ${pick(7, 500)} SIZE, ${cents(100, 8)} PRICE, 0 CORR`,
  };
  for (const [name, columns] of Object.entries(files)) {
    const query = `SELECT ${where}, ${columns} FROM range(${rows}) AS rows(n)`;
    await withConnection('UTC', (it) => it.run(`COPY (${query}) TO ${sqlText(join(directory, `${name}.csv`))}`));
  }
  const table = [Object.keys(LIMITS[0]!), ...LIMITS.map(Object.values)];
  writeFileSync(join(directory, 'limits.csv'), table.join('\n'));
}

function writeFix({ seed, directory }: Workload, messages: number): void {
  const random = randomSequence(seed);
  for (let start = 0; start < messages; start += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, index) => {
      const time = new Date(OPEN + Math.floor(((start + index) * DAY_MS) / messages)).toISOString();
      return `${time} : ${fixOrder(time, SYMBOLS[Math.floor(random() * SYMBOLS.length)]!)}\n`;
    });
    appendFileSync(join(directory, 'fix.log'), lines.join(''));
  }
  const norm = Math.round((1.2 * messages) / 390 / 11);
  const norms = Array.from(
    { length: 390 * 11 },
    (_, index) => `Sector ${index % 11},${Math.floor(index / 11)},${norm}`,
  );
  writeFileSync(join(directory, 'norms.csv'), ['sector,timeslice,maxOrders', ...norms].join('\n'));
  writeFileSync(
    join(directory, 'sectors.csv'),
    ['symbol,sector', ...SYMBOLS.map((it, n) => `${it},Sector ${n % 11}`)].join('\n'),
  );
}

async function benchBoard({ seed }: Workload, size: number): Promise<Measurement> {
  const draws = Float64Array.from({ length: 2 ** 20 }, randomSequence(seed));
  const draw = (index: number, count: number): number => Math.floor(draws[index % draws.length]! * count);
  const seconds = await medianSecondsOf(() => {
    const board = new QuoteBoard(quoteSettingsSchema.parse({}), () => undefined, [], LIMITS);
    for (let n = 0; n < size; n++) {
      const book = board.bookOf(SYMBOLS[draw(3 * n, SYMBOLS.length)]!);
      const quote = book.quoteOf(EXCHANGES[draw(3 * n + 1, EXCHANGES.length)]!);
      quote.time = OPEN * 1_000 + n;
      quote.bid = (10_000 + draw(3 * n + 2, 100)) / 100;
      quote.ask = quote.bid + 1;
      quote.bidSize = quote.askSize = 1;
      board.quoted(book, quote);
    }
  });
  return { name: 'NBBO and trackers, in memory', size, value: size / seconds, unit: 'quotes/s' };
}

/** The same sums in one query, with the columns given and nothing checked. It writes no report. */
const peerScript = (file: string): string => `
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const connection = await (await DuckDBInstance.create()).connect();
  const result = await connection.runAndReadAll(\`WITH fine AS (
      SELECT SYMBOL, EX, ceil(epoch_us(DT) / 3.6e9) AS bin, sum(SIZE) volume, sum(PRICE * SIZE) AS value, min(PRICE) low,
        max(PRICE) high, max(SIZE) largest, min(DT) AS first, max(DT) AS last
      FROM read_csv(${sqlText(file)}, auto_detect = false, header = true, columns = { DT: 'TIMESTAMP', EX: 'VARCHAR',
        SYMBOL: 'VARCHAR', COND: 'VARCHAR', SIZE: 'BIGINT', PRICE: 'DECIMAL(18, 4)', CORR: 'INTEGER' })
      WHERE NOT contains(COND, 'M') AND NOT contains(COND, 'Q') AND CORR <= 1 GROUP BY ALL)
    SELECT sum(value), SYMBOL, EX, bin, sum(volume), min(low), max(high), max(largest), min(first), max(last)
    FROM fine GROUP BY GROUPING SETS ((), (SYMBOL, EX), (SYMBOL, bin)) ORDER BY SYMBOL NULLS FIRST\`);
  console.log(result.getRowsJson()[0][0]);`;

function benchFiles({ directory }: Workload, rows: number, messages: number): Measurement[] {
  const run = (command: string) => timeProcess([CLI, ...command.split(' ')], directory);
  const rate = (name: string, size: number, unit: string, { seconds, mebibytes }: ProcessRun, more = '') => {
    return { name, size, unit, value: size / seconds, note: `peak ${Math.round(mebibytes)} MiB${more}` };
  };
  const surveil = run('surveil fix.log --sectors sectors.csv --norms norms.csv');
  if (!surveil.stderr.includes(`Counted ${messages} orders`)) throw new Error(surveil.stderr);
  const report = run('report trades.csv --format xml');
  const peer = timeProcess(['--input-type=module', '-e', peerScript(join(directory, 'trades.csv'))]);
  if (Number(/totalValue="(.*?)"/.exec(report.stdout)![1]) !== Number(peer.stdout)) throw new Error('the sums differ');
  const ratio = `; ${(report.seconds / peer.seconds).toFixed(2)}× DuckDB's time`;
  return [
    rate('tranche alerts', rows, 'quotes/s', run('alerts --quotes quotes.csv --limits limits.csv')),
    rate('tranche nbbo, with trades', 2 * rows, 'rows/s', run('nbbo --quotes quotes.csv --trades trades.csv')),
    rate('tranche surveil', messages, 'messages/s', surveil),
    rate('tranche report', rows, 'trades/s', report, ratio),
    rate('DuckDB, the same sums', rows, 'trades/s', peer),
  ];
}

/** Commands one at a time, with an alert raised after every tenth, and Slack either not set up or failing. */
async function benchOrderLatency({ directory }: Workload, size: number, hasSlack: boolean): Promise<Measurement> {
  const folder = join(directory, `slack-${hasSlack}`);
  mkdirSync(folder);
  const slack = await startSlackStandIn((earlier) => (['broken', 'rateLimited', 'silent'] as const)[earlier % 3]!);
  const env = { TRANCHE_SLACK_WEBHOOK_URL: hasSlack ? slack.url : '' };
  const up = await startService(['up', await writeFlatMarket(folder), '--port', '0', '--http-port', '0'], {
    cwd: folder,
    env,
  });
  const client = await connect({ servers: up.natsUrl });
  await client.submit(resting('A'));
  const times: number[] = [];
  for (let n = 0; n < size; n++) {
    times.push(1_000 * (await secondsOf(() => (n % 2 ? client.resume('A') : client.pause('A')))));
    if (n % 10 === 0) await client.monitoring.setLimits([{ symbol: 'ABC', bidHighTrigger: n % 20 ? 11 : 9 }]);
  }
  await client.close().finally(() => up.stop().finally(slack.stop));
  if (slack.posts.length > 0 !== hasSlack) throw new Error(`the stand-in had ${slack.posts.length} posts`);
  const name = `command latency, p50, ${hasSlack ? 'Slack failing' : 'no Slack'}`;
  return { name, size, value: median(times), unit: 'ms', note: `p99 ${percentile(times, 0.99).toFixed(1)} ms` };
}

export const benchMonitoring: Benchmark = async (workload) => {
  const [rows, messages, commands] = [ROWS, MESSAGES, COMMANDS].map((size) => size * workload.scale) as [
    number,
    number,
    number,
  ];
  await writeTaq(workload, rows);
  writeFix(workload, messages);
  return [
    await benchBoard(workload, rows),
    ...benchFiles(workload, rows, messages),
    await benchOrderLatency(workload, commands, false),
    await benchOrderLatency(workload, commands, true),
  ];
};
