import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

export interface ProcessInfo {
  parent: number;
  command: string;
}

/** Undefined when there is no such process. One that has ended but is not yet reaped has lost its command line. */
export function processInfo(pid: number): Promise<ProcessInfo | undefined> {
  // Small container images have no `ps`.
  return process.platform === 'linux' ? readProc(pid) : askSystem(pid);
}

async function readProc(pid: number): Promise<ProcessInfo | undefined> {
  try {
    for (;;) {
      const command = await readFile(`/proc/${pid}/cmdline`, 'utf8');
      const status = await readFile(`/proc/${pid}/status`, 'utf8');
      const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1]);
      if (command || field('Threads') <= 1) return { parent: field('PPid'), command };
      // It is dying, and its last threads still hold its files and ports.
      await setTimeout(10);
    }
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

async function askSystem(pid: number): Promise<ProcessInfo | undefined> {
  const run = promisify(execFile);
  const query = `Get-CimInstance Win32_Process -Filter ProcessId=${pid} | % { $_.ParentProcessId, $_.CommandLine }`;
  const asked =
    process.platform === 'win32'
      ? run('powershell', ['-NoProfile', '-Command', query])
      : run('ps', ['-ww', '-o', 'ppid=', '-o', 'args=', '-p', String(pid)]);
  const { stdout } = await asked.catch((error: { code?: unknown; stderr?: string }) => {
    if (error.code === 1 && !error.stderr) return { stdout: '' };
    throw error;
  });
  return stdout.trim() ? { parent: parseInt(stdout), command: stdout } : undefined;
}
