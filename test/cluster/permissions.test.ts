import { spawnSync } from 'node:child_process';
import { connect, headers, type ConnectionOptions, type KV, type NatsConnection } from 'nats';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { passwords, startShippedCluster } from '../support/shipped-cluster';

type User = keyof typeof passwords;

const under = (prefix: string, names: string) => names.split(' ').map((name) => `${prefix}.${name}`);
const commands = [
  ...under('tranche.order', 'submit pause resume terminate amend'),
  ...under('tranche.risk', 'kill lift limits'),
  ...under('tranche.monitor', 'fix quotes trades sectors settings'),
  ...under('tranche', 'limits.set limits.remove alerts.ack'),
];
const reads = [
  ...under('tranche.order', 'get list history'),
  ...under('tranche', 'risk.show monitor.nbbo monitor.activity limits.list alerts.list status'),
];
const apiPrefix = 'tranche.js';
const entryReads = under(apiPrefix, 'INFO STREAM.INFO.KV_TRANCHE_ORDERS STREAM.MSG.GET.KV_TRANCHE_ORDERS');
const guarded = [
  '_TRANCHE.journal.0',
  '_TRANCHE.shard.0',
  '_TRANCHE.inbox.x',
  '$KV.TRANCHE_ORDERS.A',
  '$KV.TRANCHE_CONTROL.A',
  '$KV.TRANCHE_LIMITS.A',
  '_TRANCHE.alerts.A',
  'tranche.events.order.A',
];
const management = [
  'STREAM.PURGE.KV_TRANCHE_ORDERS',
  'STREAM.DELETE.TRANCHE_JOURNAL',
  'STREAM.SNAPSHOT.KV_TRANCHE_ORDERS',
  'STREAM.MSG.GET.TRANCHE_JOURNAL',
  'STREAM.MSG.GET.KV_TRANCHE_CONTROL',
  'CONSUMER.CREATE.KV_TRANCHE_ORDERS',
  'CONSUMER.DURABLE.CREATE.KV_TRANCHE_ORDERS.c',
].flatMap((call) => [`$JS.API.${call}`, `${apiPrefix}.${call}`]);
const patiently = { timeout: 60_000, interval: 100 };
const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

function record(connection: NatsConnection, ...subjects: string[]) {
  const seen: string[] = [];
  for (const subject of subjects) {
    connection.subscribe(subject, { callback: (error, message) => void seen.push(error?.code ?? message.subject) });
  }
  return seen;
}

describe.for(['cluster.conf', 'cluster-tls.conf'])('the permissions of %s', (config) => {
  describe.skipIf(config.includes('tls') && !hasOpenssl)('on three servers', () => {
    let cluster: Awaited<ReturnType<typeof startShippedCluster>>;
    let node: NatsConnection;
    let orders: KV;
    const connections: NatsConnection[] = [];

    // Clients are on another server than the node, so that everything crosses a route.
    async function login(user: User, options: ConnectionOptions = {}) {
      const servers = cluster.members[user === 'node' ? 0 : 1]!.listen;
      const connection = await connect({ servers, user, pass: passwords[user], tls: cluster.tls, ...options });
      connections.push(connection);
      return connection;
    }

    async function storedCounts() {
      const streams = await (await node.jetstreamManager()).streams.list().next();
      return Object.fromEntries(streams.map(({ config, state }) => [config.name, state.last_seq]));
    }

    /** A round trip to the node and to JetStream, behind whatever the client sent before. */
    async function settle(client: NatsConnection) {
      for (const subject of ['tranche.status', ...entryReads]) await client.request(subject, '', patiently);
    }

    beforeAll(async () => {
      cluster = await startShippedCluster(config);
      node = await login('node', { inboxPrefix: '_TRANCHE.inbox' });
      const { streams } = await vi.waitFor(() => node.jetstreamManager(), patiently);
      const journal = { name: 'TRANCHE_JOURNAL', subjects: ['_TRANCHE.journal.*'], num_replicas: 3 };
      await vi.waitFor(() => streams.add(journal), patiently);
      const bucket = (name: string) =>
        vi.waitFor(() => node.jetstream().views.kv(name, { replicas: 3, allow_direct: false }), patiently);
      await bucket('TRANCHE_CONTROL');
      orders = await bucket('TRANCHE_ORDERS');
      await vi.waitFor(() => orders.put('A', 'Placing'), patiently);
      // This gateway answers wherever it is told to: the server alone must keep clients out.
      for (const subject of [...commands, ...reads]) {
        node.subscribe(subject, { queue: 'nodes', callback: (_, message) => void message.respond(message.reply) });
      }
      const client = await login('trader');
      await vi.waitFor(() => Promise.all([...commands, ...reads].map((subject) => client.request(subject))), patiently);
    });

    afterAll(async () => {
      await Promise.all(connections.map((connection) => connection.close()));
      await cluster?.stop();
    });

    test('nobody gets in without the whole password', async () => {
      for (const wrong of [{ user: undefined, pass: undefined }, { pass: '' }, { pass: 'a' }]) {
        await expect(login('trader', wrong)).rejects.toThrow('Authorization Violation');
      }
    });

    if (config.includes('tls'))
      test('each side must show a certificate that the other trusts', async () => {
        await expect(login('trader', { tls: { ...cluster.tls, caFile: undefined } })).rejects.toThrow(/certificate/);
        await expect(login('trader', { tls: { caFile: cluster.tls!.caFile }, timeout: 2000 })).rejects.toThrow();
      });

    test('every write is synced, and routes ask for a password', async () => {
      const settings = await (await fetch(`http://${cluster.members[0]!.monitor}/varz`)).json();
      expect(settings).toMatchObject({ jetstream: { config: { sync_always: true } } });
      const greeting = await cluster.routeGreeting();
      expect(greeting).toContain('"auth_required":true');
    });

    test('a trader commands and reads, and the node sees a reply subject of the server’s making', async () => {
      const trader = await login('trader');
      for (const subject of [...commands, ...reads]) {
        expect((await trader.request(subject, '', patiently)).string()).toMatch(/^_R_\./);
      }
    });

    test('a viewer reads and cannot command', async () => {
      const viewer = await login('viewer');
      for (const subject of reads) expect((await viewer.request(subject, '', patiently)).string()).not.toBe('');
      for (const subject of commands)
        await expect(viewer.request(subject, '', patiently)).rejects.toThrow('Permissions Violation');
    });

    describe.for(['trader', 'viewer'] as const)('a %s', (user) => {
      test('follows events, reads an order’s entry and sees it change', async () => {
        const client = await login(user);
        const seen = record(client, 'tranche.events.>', '$KV.TRANCHE_ORDERS.>');
        await settle(client);
        node.publish('tranche.events.order.B');
        await orders.put('B', user);
        await expect.poll(() => seen.toSorted(), patiently).toEqual(['$KV.TRANCHE_ORDERS.B', 'tranche.events.order.B']);
        const bucket = await client.jetstream({ apiPrefix }).views.kv('TRANCHE_ORDERS', { bindOnly: true });
        expect((await bucket.get('B'))?.string()).toBe(user);
        const { streams } = await client.jetstreamManager({ apiPrefix });
        const { state } = await streams.info('KV_TRANCHE_ORDERS', { subjects_filter: '>' });
        expect(Object.keys(state.subjects!)).toContain('$KV.TRANCHE_ORDERS.B');
        await expect(bucket.watch()).rejects.toThrow('Permissions Violation');
      });

      test('cannot publish what nodes publish, nor manage streams or consumers', async () => {
        const client = await login(user);
        for (const subject of [...guarded, ...management, '_INBOX.other']) {
          await expect(client.request(subject, '{}', patiently), subject).rejects.toThrow('Permissions Violation');
        }
      });

      test('cannot listen to internal subjects or pose as a node', async () => {
        const subjects = ['>', '_TRANCHE.>', '$KV.TRANCHE_CONTROL.>', 'tranche.order.submit'];
        const seen = record(await login(user), ...subjects);
        await expect.poll(() => seen, patiently).toEqual(subjects.map(() => 'PERMISSIONS_VIOLATION'));
      });

      test('cannot have an answer or a trace sent to nodes, streams or another user', async () => {
        const client = await login(user);
        const other = await login(user === 'trader' ? 'viewer' : 'trader');
        const seenByOther = record(other, 'tranche.events.>', '$KV.TRANCHE_ORDERS.>');
        const targets = user === 'viewer' ? [...guarded, ...commands] : guarded;
        const seenByNode = record(node, ...targets);
        await Promise.all([settle(other), node.flush()]);
        const before = await storedCounts();

        for (const target of targets) {
          for (const subject of ['tranche.order.get', ...entryReads]) {
            client.publish(subject, '{"last_by_subj":"$KV.TRANCHE_ORDERS.A"}', { reply: target });
          }
          const trace = headers();
          trace.set('Nats-Trace-Dest', target);
          client.publish('tranche.status', '', { headers: trace });
        }
        await settle(client);
        await settle(other);

        expect(await storedCounts()).toEqual(before);
        expect(seenByNode).toEqual([]);
        expect(seenByOther).toEqual([]);
      });
    });

    test('replies are hidden from other users, but not from connections that share a login', async () => {
      const [trader, sameLogin, viewer] = [await login('trader'), await login('trader'), await login('viewer')];
      const [shared, hidden] = [record(sameLogin, '_INBOX.>', 'tranche.events.>'), record(viewer, '_INBOX.>')];
      await Promise.all([sameLogin.flush(), viewer.flush()]);
      trader.publish('tranche.order.get', '', { reply: '_INBOX.private' });
      trader.publish('tranche.order.get', '', { reply: 'tranche.events.order.A' });
      await expect.poll(() => shared.toSorted(), patiently).toEqual(['_INBOX.private', 'tranche.events.order.A']);
      await viewer.flush();
      expect(hidden).toEqual([]);
    });
  });
});
