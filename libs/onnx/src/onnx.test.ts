import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { loadOnnx } from './index';

const fixture = (name: string) => readFileSync(new URL(`../../signals/fixtures/${name}`, import.meta.url));
const network = () => loadOnnx(fixture('network.onnx').toString('base64'));

describe('an ONNX model', () => {
  it("predicts as ONNX Runtime's native build does, to single precision", async () => {
    const { inputs, predictions } = JSON.parse(gunzipSync(fixture('network.json.gz')).toString());
    const model = await network();
    expect(model.featureCount).toBe(3);
    expect(inputs.map((row: number[]) => model.predict(Float64Array.from(row)))).toEqual(
      predictions.map(([value]: [number]) => [expect.closeTo(value, 5)]),
    );
  });

  it('throws on input that does not fit, and goes on working', async () => {
    const model = await network();
    expect(() => model.predict(new Float64Array(2))).toThrow('invalid dimensions');
    expect(model.predict(new Float64Array(3))).toHaveLength(1);
  });

  it('is refused where the file is something else', async () => {
    await expect(loadOnnx(btoa('not a model'))).rejects.toThrow('protobuf');
  });
});
