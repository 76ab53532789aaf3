import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { OutputFile } from '../output-folder';
import type { Page } from './model';

const GENERATOR = '<meta name="generator" content="Tranche">';

/** The build bundles the folder `browser` into these files. */
function builtAsset(extension: 'js' | 'css'): string {
  const manifest = createRequire(import.meta.url).resolve('tranche-oms/package.json');
  return readFileSync(join(dirname(manifest), 'dist', `report-page.${extension}`), 'utf8');
}

/** One file that needs no network. The page travels as JSON, and only the bundled script is allowed to run. */
export function pageHtml(page: Page): string {
  const script = builtAsset('js');
  const digest = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'">
<title>Tranche report</title>
<style>${builtAsset('css')}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="page">${JSON.stringify(page).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}

export function pageFile<Result>(name: string, pageOf: (result: Result) => Page): OutputFile<Result> {
  return { name, mark: new RegExp(GENERATOR), content: (result) => pageHtml(pageOf(result)) };
}
