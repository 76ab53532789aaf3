import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLightGbm } from '@tranche/signals';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const SHARED = fileURLToPath(new URL('../../../shared/', import.meta.url));
const read = (path: string) => readFileSync(SHARED + path, 'utf8');
const table = (text: string) => parse(text, { columns: true }) as Record<string, string>[];
const filesOf = (day: string) =>
  ['MarketData', 'Transaction'].map((kind) => `${SHARED}data/a-share/${day}_${kind}.csv.gz`);

async function factorsOf(day: string) {
  const [snapshots, trades] = filesOf(day);
  const flags = ['--calendar', 'cn-a-share', '--big-trade-quantity', '500', '--venue', 'SSE'];
  return (await tranche(['factors', '--snapshots', snapshots!, '--trades', trades!, ...flags])).stdout;
}

describe.skipIf(!existsSync(SHARED))('factors of a Shanghai stock', () => {
  it('equal those of a separate implementation', async () => {
    const rows = table(await factorsOf('20230201'));
    const expected = table(read('expected/factors-20230201.csv'));
    expect(rows.map(({ time }) => time)).toEqual(expected.map(({ time }) => time));
    expected.forEach(({ time, ...cells }, index) => {
      for (const [column, cell] of Object.entries(cells)) {
        const ours = rows[index]![column];
        if (cell === '' || ours === '') expect(ours, `${column} at ${time}`).toBe(cell);
        else
          expect(Math.abs(Number(ours) - Number(cell)), `${column} at ${time}`).toBeLessThan(
            1e-11 * (1 + Math.abs(Number(cell))),
          );
      }
    });
  });

  it('are the same over three days from files and in a backtest', async () => {
    const folder = await scratchFolder();
    const scenario = {
      instruments: [{ venue: 'SSE', symbol: '600519', tickSize: '0.01', lotSize: 100, calendar: 'cn-a-share' }],
      data: filesOf('*').map((path) => ({ path })),
      factors: { bigTradeQuantity: 500 },
    };
    await writeFile(join(folder, 'scenario.json'), JSON.stringify(scenario));
    const [fromFiles] = await Promise.all([
      factorsOf('*'),
      tranche(['backtest', 'scenario.json', '--out', '.'], { cwd: folder }),
    ]);
    expect(table(fromFiles).filter(({ close, volume }) => Number(close) > 0 && Number(volume) >= 0)).toHaveLength(
      3 * 239,
    );
    expect(readFileSync(join(folder, 'factors.csv'), 'utf8')).toBe(fromFiles);
  });
});

describe.skipIf(!existsSync(SHARED))('published LightGBM models', () => {
  const numbers = (name: string) =>
    read(`data/lightgbm/${name}`)
      .trim()
      .split('\n')
      .map((line) => line.replace(/\d+:/g, '').trim().split(/\s+/).map(Number));

  it.each([
    ['lg_dart_breast_cancer', 'breast_cancer_test.tsv', 0],
    ['lg_rf_iris', 'iris_test.libsvm', 1],
    ['lgmulticlass', 'multiclass_test.tsv', 1],
  ])('%s predicts as LightGBM did', (name, inputs, labelColumns) => {
    const model = readLightGbm(read(`data/lightgbm/${name}.model`));
    expect(numbers(inputs).map((row) => Array.from(model.predict(Float64Array.from(row.slice(labelColumns)))))).toEqual(
      numbers(`${name}_true_predictions.txt`).map((row) => row.map((value) => expect.closeTo(value, 10))),
    );
  });
});
