import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/tranche.js', import.meta.url));

export const ANY_PORTS = ['--port', '0', '--http-port', '0'];

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs the built CLI to its end. */
export function tranche(args: string[], { cwd, env, input }: RunOptions = {}): Promise<Finished> {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode ?? -1, stdout, stderr }),
    );
    // A command that is refused may end without reading its input.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export interface Service {
  process: ChildProcess;
  /** The line with `ready`, and the addresses that it names. */
  readyLine: string;
  natsUrl: string;
  httpUrl: string;
  stderr(): string;
  /** Resolves with the exit code once the process has ended. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts `up`, `node` or `replay`, and resolves when it prints `ready`. */
export async function startService(
  args: string[],
  { cwd, env, cli = CLI }: RunOptions & { cli?: string } = {},
): Promise<Service> {
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...process.env, ...env } });
  const killNow = (): void => void child.kill('SIGKILL');
  process.once('exit', killNow);
  const exited = once(child, 'close').finally(() => process.off('exit', killNow));
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-200_000)));
  const readyLine = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) => line.includes('ready') && resolve(line));
    void exited.then(() => reject(new Error(`tranche ${args[0]} ended before it was ready:\n${stderr}`)));
  });
  return {
    process: child,
    readyLine,
    natsUrl: /nats:\/\/[\w.]+:\d+/.exec(readyLine)?.[0] ?? '',
    httpUrl: /http:\/\/[\w.]+:\d+/.exec(readyLine)?.[0] ?? '',
    stderr: () => stderr,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      child.kill('SIGCONT');
      await exited;
      return child.exitCode;
    },
  };
}
