import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod';
import { InputError, messageOf, strategySchema, type ModelFile, type Strategy } from '@tranche/contracts';

/** Models are stored with a cluster's settings. Those that score a minute bar are far smaller. */
const MAX_MODEL_MEGABYTES = 64;

export const strategiesSchema = z
  .array(strategySchema)
  .max(100)
  .refine((list) => new Set(list.map(({ name }) => name)).size === list.length, 'has two strategies of one name');

async function readModel(path: string): Promise<Pick<ModelFile, 'format' | 'content'>> {
  if ((await stat(path)).size > MAX_MODEL_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_MODEL_MEGABYTES} MiB`);
  const bytes = await readFile(path);
  return /\.onnx$/i.test(path)
    ? { format: 'onnx', content: bytes.toString('base64') }
    : { format: 'lightgbm', content: new TextDecoder().decode(bytes) };
}

/** Reads each strategy's model files. `beside` finds a path that the scenario names. */
export async function loadStrategies(
  written: z.output<typeof strategiesSchema>,
  scenarioPath: string,
  beside: (relative: string) => string,
): Promise<Strategy[]> {
  const load = async (strategy: (typeof written)[number], index: number): Promise<Strategy> => {
    const models = strategy.models.map(async (model) => {
      const file = await readModel(beside(model.path)).catch((error: unknown) => {
        throw new InputError(`${scenarioPath}: strategies[${index}]: cannot read ${model.path}: ${messageOf(error)}`);
      });
      return { ...model, ...file };
    });
    return { ...strategy, models: await Promise.all(models) };
  };
  return Promise.all(written.map(load));
}
