import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences of the libraries that the given files belong to, which must travel with their bundled code. */
export function licencesOf(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(folder, name), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
