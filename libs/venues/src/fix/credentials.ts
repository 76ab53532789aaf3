import { readFileSync } from 'node:fs';
import { FIX_TEXT, InputError, messageOf } from '@tranche/contracts';

export interface Credentials {
  readonly username?: string;
  readonly password?: string;
  /** PEM: whom to trust instead of the usual authorities, and a client certificate with its key. */
  readonly tls: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

/**
 * Reads `TRANCHE_FIX_<VENUE>_<NAME>`, or the file that `…_FILE` names. The names are fixed, so that whoever may load a
 * scenario cannot have a node read any other variable or file.
 */
export function readCredentials(venue: string, env: NodeJS.ProcessEnv = process.env): Credentials {
  const variableOf = (name: string): string => `TRANCHE_FIX_${venue.toUpperCase().replace(/[^A-Z0-9]/g, '_')}_${name}`;
  const read = (name: string): string | undefined => {
    const variable = variableOf(name);
    const path = env[`${variable}_FILE`];
    try {
      return env[variable] || (path && new TextDecoder().decode(readFileSync(path)).trim()) || undefined;
    } catch (error) {
      throw new InputError(`${variable}_FILE: ${messageOf(error)}`);
    }
  };
  const readText = (name: string): string | undefined => {
    const text = read(name);
    if (text === undefined || FIX_TEXT.test(text)) return text;
    throw new InputError(`${variableOf(name)} must be one line of printable ASCII`);
  };
  const tls = { ca: read('CA'), cert: read('CERT'), key: read('KEY') };
  return { username: readText('USERNAME'), password: readText('PASSWORD'), tls };
}

/** A broker may quote a logon back in its reason for refusing it. */
export function withoutSecrets(text: string, { username, password }: Credentials): string {
  return [password, username].reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '***') : rest), text);
}
