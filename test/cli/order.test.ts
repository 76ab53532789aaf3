import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { connect } from 'nats';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, tranche } from '../support/processes';
import { resting, startSystem, taking, type System } from '../support/running-system';
import { scratchFolder } from '../support/scratch';
import { startServers } from '../support/servers';

let system: System;
beforeAll(async () => void (system = await startSystem()));
afterAll(() => system?.stop());

const order = (words: string, input?: string) =>
  tranche(['order', ...words.split(' ')], { env: { NATS_URL: system.url }, cwd: system.directory, input });
const json = async (words: string, input?: string) => JSON.parse((await order(`${words} --json`, input)).stdout);
const submit = (body: object) => json('submit -', JSON.stringify(body));
const BUY = '--venue sim --symbol ABC --side buy --quantity 1000 --duration 30m';

function watch(words: string) {
  const child = spawn(process.execPath, [CLI, 'order', 'watch', ...words.split(' '), '--servers', system.url]);
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const shows = (text: RegExp) => vi.waitFor(() => expect(output).toMatch(text), { timeout: 60_000 });
  return { shows, closed: once(child, 'close') };
}

describe('tranche order', () => {
  it('takes an order from flags through pause, amend, resume and terminate', async () => {
    const submitted = await order(
      `submit --id A ${BUY} --peg bid --algo iceberg --clip 100 --param timeoutSeconds=900.0`,
    );
    expect(submitted.stdout).toMatch(/A: buy 1,000 ABC on sim\n.*Placing\n.*iceberg: clip 100, timeoutSeconds 900/);
    expect(await json('show A')).toMatchObject({ durationSeconds: 1_800, operator: userInfo().username });
    expect((await order('pause A --operator desk-2')).stdout).toMatch(/^A {2}Pause/);
    expect(await json('amend A --quantity 2000 --limit-price 9.99')).toMatchObject({
      quantity: '2000',
      limitPrice: '9.99',
    });
    expect((await json('resume A')).state).toBe('Placing');
    expect((await json('terminate A')).state).toBe('Terminate');
    expect((await order('history A')).stdout).toMatch(/A_1 buy 100 at 10, sent.*pause +desk-2 +Pause.*quantity 2000/s);
    expect(await order('resume A')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('invalid_state'),
    });
  });

  it('reads a YAML file as a Windows editor saves it, with flags over it', async () => {
    const lines = ['venue: sim', 'symbol: ABC', 'side: BUY', 'quantity: 10', 'durationSeconds: 600', 'batchId: 007'];
    const algo = ['operator: from-file', 'algo: { type: twap, slices: 2, intervalSeconds: { min: 1, max: 9 } }'];
    await writeFile(join(system.directory, 'order.yaml'), `\uFEFF${[...lines, ...algo].join('\r\n')}`);
    expect(await json('submit order.yaml --quantity 20 --param intervalSeconds.min=5')).toMatchObject({
      id: expect.stringMatching(/^\w{12}$/),
      quantity: '20',
      batchId: '007',
      operator: 'from-file',
      algo: { slices: 2, intervalSeconds: { min: 5, max: 9 } },
    });
  });

  it('waits for the end, and exits with 1 unless the order is Placed', async () => {
    const [filled, unfilled] = await Promise.all([
      order(`submit ${BUY} --algo direct --wait`),
      order(`submit ${BUY} --algo direct --peg bid --param timeInForce=ioc --wait`),
    ]);
    expect(filled).toMatchObject({ code: 0, stdout: expect.stringMatching(/Placed.*1,000 at 10.02/s) });
    expect(unfilled).toMatchObject({ code: 1, stdout: expect.stringContaining('TimedOut') });
  });

  it('lists with filters, and says when there are more', async () => {
    await Promise.all([submit(resting('L1', { batchId: 'L' })), submit(resting('L2', { batchId: 'L' }))]);
    await order('pause L2');
    expect(await json('list --batch-id L --state pause')).toMatchObject([{ id: 'L2' }]);
    const { stdout, stderr } = await order('list --batch-id L --limit 1');
    expect(stdout).toMatch(/^Order +State.*\nL1 +Placing.*\n$/);
    expect(stderr).toContain('--after L1');
    expect(await json('list --batch-id none')).toEqual([]);
  });

  it('watches one order to its end, and the fills of a portfolio', async () => {
    await submit(taking('W', { limitPrice: '10', portfolio: 'watched' }));
    const [one, fills] = [watch('W'), watch('--events fill --portfolio watched')];
    await Promise.all([one.shows(/W {2}Placing/), fills.shows(/watching/)]);
    await submit(taking('unwatched'));
    await order('amend W --limit-price 10.02');
    await Promise.all([
      one.shows(/W {2}Placed.*filled 100 at 10.02/),
      fills.shows(/^watching.*\n\S+ +W_2 buy 100 at 10.02, taker/),
    ]);
    expect((await one.closed)[0]).toBe(0);
  });

  it("keeps users' text from reaching the terminal as control characters", async () => {
    await submit(resting('T', { operator: 'a\u202Eb', portfolio: 'c\u2066d' }));
    const results = await Promise.all([
      ...['show T', 'show T --json', 'history T', 'list'].map((words) => order(words)),
      order('submit -', JSON.stringify(resting('U', { '\u001B[2J\u009B': 1 }))),
    ]);
    for (const { stdout, stderr } of results) {
      expect(stdout + stderr).toMatch(/\\u(202e|2066|001b)/);
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    }
  });

  it.each([
    [`submit ${BUY}`, '', /algo: is required/],
    [`submit ${BUY} --algo direct --symbol NOPE`, '', /NOPE.*unknown_instrument/],
    [`submit ${BUY} --algo direct --quantity 1,000`, '', /quantity: must be a decimal/],
    [`submit ${BUY} --algo twap --param slices`, '', /name=value/],
    [`submit ${BUY} --algo direct --duration soon`, '', /such as 90/],
    ['submit missing.yaml', '', /missing.yaml cannot be read/],
    ['submit -', '[]', /standard input must hold one order/],
    ['submit -', 'side: [buy', /standard input: is not valid YAML/],
    ['show nobody', '', /no order nobody/],
    ['watch --events book --portfolio p', '', /--venue and --symbol/],
  ])('exits with 2 for: %s %s', async (words, input, message) => {
    const result = await order(words, input);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/\n\s+at /);
  });

  it('tells an unknown outcome from no node and from no server', async () => {
    const servers = await startServers();
    const node = await connect({ servers: servers.urls });
    const elsewhere = `--servers ${servers.urls[0]} --timeout 4`;
    try {
      node.subscribe('tranche.order.submit');
      await node.flush();
      expect(await Promise.all([order(`submit ${BUY} ${elsewhere}`), order(`pause A ${elsewhere}`)])).toMatchObject([
        { code: 4, stderr: expect.stringMatching(/the id \w{12}.*unknown.*--request-id/s) },
        { code: 3, stderr: expect.stringContaining('no Tranche node') },
      ]);
    } finally {
      await node.close();
      await servers.stop();
    }
    expect(await order(`show A ${elsewhere}`)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('cannot connect'),
    });
  });

  it.each(['--help', 'order show light'])('loads no heavy library for %s', async (words) => {
    await submit(resting('light'));
    const folder = await scratchFolder();
    expect((await tranche(words.split(' '), { env: { NATS_URL: system.url, NODE_V8_COVERAGE: folder } })).code).toBe(0);
    const { result } = JSON.parse(await readFile(join(folder, (await readdir(folder))[0]), 'utf8'));
    const files = result.map(({ url }) => url).filter((url) => url.startsWith('file:'));
    const loaded = [...files, ...(await Promise.all(files.map((url) => readFile(new URL(url), 'utf8'))))].join('\n');
    const libraries = new Set(loaded.match(/(?<=node_modules\/)[@\w.-]+/g));
    expect(libraries).toContain('commander');
    for (const heavy of ['zod', 'xstate', '@duckdb', 'pino']) expect(libraries).not.toContain(heavy);
  });
});

describe('tranche schema', () => {
  it('names only subjects that a node answers and the manual lists', async () => {
    const schemas = JSON.parse((await tranche(['schema'])).stdout);
    const nats = await connect({ servers: system.url });
    onTestFinished(() => nats.close());
    const manual = await readFile('docs/nats-api.md', 'utf8');
    expect(Object.keys(schemas)).toEqual(expect.arrayContaining(['order.submit', 'risk.kill', 'status']));
    for (const name of Object.keys(schemas)) {
      expect((await nats.request(`tranche.${name}`, '[]', { timeout: 60_000 })).json()).toHaveProperty('ok');
      expect(manual).toContain(`\`tranche.${name}\``);
    }
  });

  it("describes each algorithm's parameters", async () => {
    const { required, properties } = JSON.parse((await tranche(['schema', 'order.submit'])).stdout);
    expect(required).toEqual(['id', 'venue', 'symbol', 'side', 'algo']);
    expect(properties.side.enum).toEqual(['buy', 'sell']);
    expect(properties.algo.oneOf[0]).toMatchObject({
      properties: { type: { const: 'twap' } },
      required: ['type', 'slices'],
    });
    expect(await tranche(['schema', 'constructor'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('order.submit'),
    });
  });
});
