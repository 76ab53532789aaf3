import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { InputError } from '@tranche/contracts';
import type { User } from './protocol';

const LOGIN_VARIABLES = { trader: 'TRANCHE_CONSOLE_TRADERS', viewer: 'TRANCHE_CONSOLE_VIEWERS' } as const;
const HOSTS_VARIABLE = 'TRANCHE_CONSOLE_HOSTS';
/** Too long to guess, and fit for a WebSocket's protocol header. */
const LOGIN = /^([^:\p{Cc}]{1,64}):([\w-]{24,256})$/u;
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

const listOf = (text = ''): string[] => text.split(',').flatMap((entry) => entry.trim() || []);
const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();
const hostOf = (url: string): string | undefined => URL.parse(url)?.host;
const nameOf = (host: string | undefined): string => URL.parse(`http://${host ?? ''}`)?.hostname ?? '';

/** Who may use the console, and under which host names. */
export class Access {
  private readonly logins: { readonly user: User; readonly digest: Buffer }[] = [];
  private readonly hosts: ReadonlySet<string>;
  private readonly localUser: User;

  constructor(environment: NodeJS.ProcessEnv) {
    for (const role of ['trader', 'viewer'] as const) {
      const variable = LOGIN_VARIABLES[role];
      for (const entry of listOf(environment[variable])) {
        const [, name, token] = LOGIN.exec(entry) ?? [];
        if (!name || !token) {
          throw new InputError(
            `${variable} must list name:token pairs, separated by commas; a token is 24 or more letters, digits, "-" and "_"`,
          );
        }
        if (this.userWith(token)) throw new InputError(`${variable}: the token of ${name} is someone else's too`);
        this.logins.push({ user: { name, role }, digest: digestOf(token) });
      }
    }
    this.hosts = new Set(listOf(environment[HOSTS_VARIABLE]).map((host) => nameOf(host.replace(/^https?:\/\//i, ''))));
    if (this.hosts.has('')) throw new InputError(`${HOSTS_VARIABLE} must list host names, separated by commas`);
    if (this.hosts.size > 0 && this.logins.length === 0)
      throw new InputError(`${HOSTS_VARIABLE} opens the console to other machines: set ${LOGIN_VARIABLES.trader} too`);
    this.localUser = { name: environment['USER']?.slice(0, 64) || 'console', role: 'trader' };
  }

  /** Why a request is turned away, whoever sent it. `serverUrl` names the address that the server listens on. */
  objection({ headers: { host, origin }, socket }: IncomingMessage, serverUrl: string): string | undefined {
    if (this.logins.length === 0 && !LOOPBACK.test(new URL(serverUrl).hostname))
      return `the console is off, since this address is not loopback and ${LOGIN_VARIABLES.trader} is not set`;
    const name = nameOf(host);
    const own = socket.localAddress?.replace(/^::ffff:/, '');
    if (!LOOPBACK.test(name) && !this.hosts.has(name) && name !== own && name !== `[${own}]`)
      return `this host name is not listed in ${HOSTS_VARIABLE}`;
    if (origin !== undefined && hostOf(origin) !== hostOf(`http://${host}`))
      return 'the request came from another site';
    return undefined;
  }

  /** A browser cannot give a WebSocket any other header than its protocols, so there the token is the second of them. */
  userOf({ headers }: IncomingMessage): User | undefined {
    if (this.logins.length === 0) return this.localUser;
    const token = /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1];
    return this.userWith(token ?? listOf(headers['sec-websocket-protocol'])[1] ?? '');
  }

  private userWith(token: string): User | undefined {
    const given = digestOf(token);
    return this.logins.filter(({ digest }) => timingSafeEqual(digest, given))[0]?.user;
  }
}
