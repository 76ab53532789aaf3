import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../support/scratch';
import { START } from '../../support/simulator-rig';
import { fixRig, soon } from './fix-rig';
import { hasGo } from './quickfix';
import { TestBroker } from './test-broker';

async function start(options?: Parameters<typeof fixRig>[1]) {
  const broker = await TestBroker.start();
  const rig = fixRig(broker, options);
  await rig.up();
  const reports = (id: string, expected: object) => soon(() => expect(rig.report(id)).toMatchObject(expected));
  const alerted = (code: string) => soon(() => expect(rig.alerts().map((alert) => alert.code)).toContain(code));
  async function rest(id: string, fields = {}) {
    rig.send(id, 'buy', 10, 10, fields);
    await reports(id, { status: 'working' });
    return broker.order(id);
  }
  return { broker, wire: broker.engine.wire, rig, reports, alerted, rest };
}

describe.runIf(hasGo)('messages', () => {
  it("pass QuickFIX's dictionary, with exact numbers and the broker's own symbol", async () => {
    const instrument = { tickSize: '0.00000001', lotSize: '0.001' };
    const { broker, rig, rest } = await start({ instrument, settings: { account: 'A|1', symbols: { ABC: 'ABC.N' } } });
    await rest('a', { price: '0.00000007', quantity: '123456.789', postOnly: true, expiresAt: START + 60 * SECOND });
    const { request } = broker.order('a');
    expect(request).toMatchObject({
      1: 'A|1',
      55: 'ABC.N',
      44: '0.00000007',
      38: '123456.789',
      40: '2',
      18: '6',
      59: '6',
    });
    const timeOf = (text = '') => Date.parse(text.replace(/^(....)(..)(..)-(.*)/, '$1-$2-$3T$4Z'));
    expect(timeOf(request[126]) - timeOf(request[60])).toBe(60_000);
    rig.cancel('a');
    await soon(() => expect(rig.report('a')?.status).toBe('cancelled'));
    expect(broker.engine.log.out.filter((message) => message[35] === '3')).toEqual([]);
  });

  it('that the session layer refuses reject their child', async () => {
    const { rig, reports } = await start({ settings: { symbols: { ABC: 'UNLISTED' } } });
    rig.send('a', 'buy', 10, 10);
    await reports('a', { status: 'rejected', reason: expect.stringMatching(/incorrect/) });
  });

  it("carry the broker's commission and tags of its own", async () => {
    const { broker, rest, reports } = await start({ instrument: { takerFeeBps: 10 } });
    const order = await rest('a');
    broker.fill(order, 4, '9.995', { 12: '0.25', 13: '3', 9730: 'x=y' });
    broker.fill(order, 6, '10', { 12: '0.01', 13: '1' });
    await reports('a', { status: 'filled', filledNotional: '99.98', fees: '0.31' });
  });

  it('keep a quiet session alive, and a silent broker is given up', async () => {
    const { broker, wire, rig, alerted } = await start({ settings: { heartbeatSeconds: 1 } });
    await soon(() => expect(broker.received('0').length).toBeGreaterThan(2));
    wire.losing.fromBroker = true;
    await alerted('venue_disconnected');
    expect(rig.alerts()[0]!.message).toMatch(/gone silent/);
    wire.drop();
    await alerted('venue_connected');
  });
});

describe.runIf(hasGo)('a dropped connection', () => {
  it('has lost reports resent, and counts each once', async () => {
    const { broker, wire, rig, rest, reports } = await start();
    const order = await rest('a');
    wire.losing.fromBroker = true;
    const first = broker.fill(order, 3);
    await soon(() => expect(wire.lostBytes.fromBroker).toBeGreaterThan(0));
    wire.drop();
    broker.report(order, 'F', { 17: first, 32: '3', 31: '10' });
    broker.fill(order, 7);
    await reports('a', { status: 'filled' });
    expect(rig.fills()).toEqual(['a 3@10 taker', 'a 7@10 taker']);
    expect(broker.engine.log.out).toContainEqual(expect.objectContaining({ 17: first, 43: 'Y' }));
  });

  it('never has a lost order sent again, and closes it once the broker has confirmed the loss', async () => {
    const { broker, wire, rig, rest, reports } = await start();
    const other = await rest('other');
    wire.losing.toBroker = wire.losing.fromBroker = true;
    rig.send('a', 'buy', 10, 10);
    rig.cancel('other');
    broker.fill(other, 2);
    await soon(() => expect(Math.min(...Object.values(wire.lostBytes))).toBeGreaterThan(0));
    wire.drop();
    await reports('a', { status: 'cancelled', reason: 'it was lost on its way to the broker' });
    await reports('other', { status: 'cancelled', filledQuantity: '2' });
    expect(broker.ordersSeen).toEqual(['other']);
  });

  it('holds children back until it is mended, but not past their send-by time', async () => {
    const { broker, wire, rig, reports } = await start();
    wire.drop();
    await rig.down();
    rig.send('stale', 'buy', 10, 10);
    rig.send('withdrawn', 'buy', 10, 10);
    rig.cancel('withdrawn');
    rig.wait(31);
    rig.send('fresh', 'buy', 10, 10);
    await reports('fresh', { status: 'working' });
    await reports('stale', { status: 'rejected', reason: 'there is no FIX session with sim' });
    expect(broker.ordersSeen).toEqual(['fresh']);
  });

  it('finds the fills that a reset of the sequence numbers has lost', async () => {
    const { broker, wire, rig, rest, reports, alerted } = await start({ settings: { resetSequence: 'onLogon' } });
    const order = await rest('a');
    const trade = broker.fill(order, 1, '10');
    await reports('a', { filledQuantity: '1' });
    broker.isMute = true;
    const missed = broker.fill(order, 3, '9.98');
    broker.isMute = false;
    wire.drop();
    await reports('a', { status: 'working', filledQuantity: '4', filledNotional: '39.94' });
    await alerted('fills_missed');
    broker.bust(order, missed);
    await reports('a', { filledQuantity: '1', filledNotional: '10' });
    broker.bust(order, trade);
    await reports('a', { filledQuantity: '0', filledNotional: '0' });
    expect(broker.received('A').map((logon) => logon[34])).toEqual(['1', '1']);
    expect(rig.corrections()).toEqual([]);
  });
});

describe.runIf(hasGo)('a child of unknown fate', () => {
  it('stays working, raises one alert, and counts when the broker does answer', async () => {
    const { broker, rig, reports } = await start();
    broker.isMute = true;
    rig.send('a', 'buy', 10, 10);
    rig.wait(600);
    await soon(() => expect(broker.received('H')).toHaveLength(1));
    expect(rig.report('a')).toBeUndefined();
    expect(rig.alerts()).toMatchObject([{ code: 'child_unknown', orderId: 'P' }]);
    broker.isMute = false;
    broker.fill(broker.order('a'), 10);
    await reports('a', { status: 'filled' });
    expect(broker.ordersSeen).toEqual(['a']);
  });

  it('stays working when the broker has forgotten it, until an operator writes it off', async () => {
    const { broker, rig, rest, reports, alerted } = await start();
    await rest('a');
    await rest('b');
    broker.orders.delete('a');
    rig.cancel('a');
    await alerted('child_unknown');
    await rig.restart();
    await reports('a', { status: 'working' });
    rig.settings.writeOff.push('a', 'b');
    await rig.restart();
    await reports('a', { status: 'cancelled', reason: 'written off by an operator' });
    await reports('b', { status: 'working' });
  });
});

describe.runIf(hasGo)('busts and corrections', () => {
  it("change a working child's totals, and undo their fill events", async () => {
    const { broker, rig, rest, reports, alerted } = await start({ instrument: { takerFeeBps: 100 } });
    const order = await rest('a');
    const [first, second] = [broker.fill(order, 2, '10'), broker.fill(order, 3, '9.99')];
    broker.bust(order, first);
    broker.correct(order, broker.correct(order, second, 3, '9.98'), 4, '9.9');
    await reports('a', { status: 'working', filledQuantity: '4', filledNotional: '39.6', fees: '0.396' });
    const undone = ['-2@10', '-3@9.99', '3@9.98', '-3@9.98', '4@9.9'];
    expect(rig.fills().slice(2)).toEqual(undone.map((fill) => `a ${fill} taker`));
    await Promise.all([alerted('trade_busted'), alerted('trade_corrected')]);
  });

  it('that revive a filled child reach its order only once that is cancelled', async () => {
    const { broker, rig, rest, reports } = await start();
    const order = await rest('a');
    const trade = broker.fill(order, 10);
    await reports('a', { status: 'filled' });
    await rig.restart();
    broker.beforeCancel = () => {
      expect(rig.corrections()).toEqual([]);
      broker.fill(order, 4);
    };
    broker.bust(order, trade);
    await soon(() =>
      expect(rig.corrections()).toMatchObject([{ change: { filledQuantity: '-6' }, filledQuantity: '4' }]),
    );
    expect(order.ended).toBe('4');
  });

  it('count a fill that comes after the cancel, and name one that belongs to no child', async () => {
    const { broker, rig, rest, reports, alerted } = await start();
    const order = await rest('a');
    rig.cancel('a');
    await reports('a', { status: 'cancelled' });
    broker.fill(order, 2);
    broker.fill({ ...order, request: { ...order.request, 11: 'stranger' }, trades: [] }, 5);
    await Promise.all([alerted('late_fill'), alerted('unknown_execution')]);
    expect(rig.corrections()).toMatchObject([{ change: { filledQuantity: '2' } }]);
  });
});

describe.runIf(hasGo)('a logon', () => {
  const password = 'open sesame';
  async function refusal(options: Parameters<typeof fixRig>[1], broker: TestBroker) {
    const rig = fixRig(broker, options);
    await soon(() => expect(rig.alerts()).toMatchObject([{ code: 'venue_disconnected' }]));
    return { message: rig.alerts()[0]!.message, recorded: JSON.stringify(rig.recorded) };
  }

  it('is not sent to a broker whose certificate is not trusted, or is for another name', async () => {
    const broker = await TestBroker.start({ tls: true, password });
    const env = { TRANCHE_FIX_SIM_PASSWORD: password };
    expect((await refusal({ settings: { tls: undefined }, env }, broker)).message).toMatch(/self-signed certificate/);
    const trusting = { ...env, TRANCHE_FIX_SIM_CA_FILE: broker.engine.certificate };
    const misnamed = await refusal({ settings: { tls: true, host: 'localhost' }, env: trusting }, broker);
    expect(misnamed.message).toMatch(/does not match/);
    expect(broker.engine.log.in).toEqual([]);
  });

  it('that is refused says why, without the password that the broker quotes', async () => {
    const env = { TRANCHE_FIX_SIM_PASSWORD: 'mistyped' };
    const { message, recorded } = await refusal({ env }, await TestBroker.start({ password }));
    expect(message).toMatch(/logged out: wrong password \*\*\*$/);
    expect(recorded).not.toContain('mistyped');
  });

  it('takes its password from a file as an editor saves it, and names a file that is missing', async () => {
    const broker = await TestBroker.start({ password });
    const path = join(await scratchFolder(), 'password');
    const rig = fixRig(broker, { env: { TRANCHE_FIX_SIM_PASSWORD_FILE: path } });
    expect(rig.alerts()[0]!.message).toMatch(/TRANCHE_FIX_SIM_PASSWORD_FILE: ENOENT/);
    await writeFile(path, `\ufeff${password}\r\n`);
    await rig.up();
  });
});
