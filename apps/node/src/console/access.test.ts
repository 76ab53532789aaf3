import { expect, test } from 'vitest';
import { Access } from './access';

const [TRADER, VIEWER] = ['t', 'v'].map((letter) => letter.repeat(24));
const LOGINS = { TRANCHE_CONSOLE_TRADERS: `day desk:${TRADER}`, TRANCHE_CONSOLE_VIEWERS: ` audit:${VIEWER}, ` };
const [LOOPBACK, EVERYWHERE] = ['http://127.0.0.1:8480', 'http://0.0.0.0:8480'];
const request = (headers, localAddress = '127.0.0.1') => ({ headers, socket: { localAddress } });

test.each(['localhost:8480', 'LOCALHOST:9000', '127.0.0.1:8480', '[::1]:8480'])('takes the host %s', (host) => {
  expect(new Access({}).objection(request({ host, origin: `http://${host}` }), LOOPBACK)).toBeUndefined();
});

test.each([undefined, '', 'other.example', 'localhost.other.example', '127.0.0.1.other.example', '192.0.2.1'])(
  'refuses the host %s',
  (host) => expect(new Access({}).objection(request({ host }), LOOPBACK)).toMatch('host name'),
);

test.each(['null', 'http://other.example', 'http://localhost:3000'])('refuses the origin %s', (origin) => {
  expect(new Access({}).objection(request({ host: 'localhost:8480', origin }), LOOPBACK)).toMatch('another site');
});

test.each([EVERYWHERE, 'http://[::]:8480', 'http://192.0.2.1:8480'])('is off on %s until there is a login', (url) => {
  expect(new Access({}).objection(request({ host: 'localhost' }), url)).toMatch('the console is off');
  expect(new Access(LOGINS).objection(request({ host: 'localhost' }), url)).toBeUndefined();
});

test('answers to its own address, and to listed names behind a TLS proxy', () => {
  const access = new Access({ ...LOGINS, TRANCHE_CONSOLE_HOSTS: 'https://Desk.example:443' });
  const objection = (headers) => access.objection(request(headers, '::ffff:192.0.2.1'), EVERYWHERE);
  expect(objection({ host: '192.0.2.1:8480' })).toBeUndefined();
  expect(objection({ host: 'desk.example', origin: 'https://desk.example' })).toBeUndefined();
  expect(objection({ host: '192.0.2.2:8480' })).toMatch('host name');
});

test('knows users by their tokens, on loopback too', () => {
  const userOf = (headers) => new Access(LOGINS).userOf(request(headers));
  expect(userOf({ authorization: `Bearer ${TRADER}` })).toEqual({ name: 'day desk', role: 'trader' });
  expect(userOf({ 'sec-websocket-protocol': `tranche, ${VIEWER}` })).toEqual({ name: 'audit', role: 'viewer' });
  for (const authorization of [undefined, 'Bearer ', `Bearer ${TRADER}t`, TRADER])
    expect(userOf({ authorization })).toBeUndefined();
});

test.each([
  [{ TRANCHE_CONSOLE_TRADERS: 'desk:short-secret' }, 'name:token pairs'],
  [{ TRANCHE_CONSOLE_TRADERS: TRADER }, 'name:token pairs'],
  [{ ...LOGINS, TRANCHE_CONSOLE_VIEWERS: `audit:${TRADER}` }, "someone else's too"],
  [{ TRANCHE_CONSOLE_HOSTS: 'desk.example' }, 'set TRANCHE_CONSOLE_TRADERS too'],
])('refuses unsafe settings without repeating a token: %j', (environment, cause) => {
  expect(() => new Access(environment)).toThrow(cause);
  expect(() => new Access(environment)).not.toThrow(/ttt|secret/);
});
