import { once } from 'node:events';
import { createRequire } from 'node:module';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Model } from '@tranche/signals';

/** Far above any model that can keep up with minute bars. */
const MAX_PREDICTION_MS = 10_000;

// ONNX Runtime answers with promises, and a step cannot await. So it runs in a thread, and the step blocks on that.
// The thread's code is text, so that it needs no file of its own in the sources, the bundle and the tests.
const THREAD = `
const { parentPort, workerData: { runtime, bytes, port, done } } = require('node:worker_threads');
const { env, InferenceSession, Tensor } = require(runtime);
const isFloat = ({ type }) => type === 'float32' || type === 'float64';
env.wasm.numThreads = 1;
env.logLevel = 'fatal';
InferenceSession.create(bytes, { logSeverityLevel: 4 }).then((session) => {
  const [input, ...others] = session.inputMetadata;
  const output = session.outputMetadata.find(isFloat);
  if (!input || others.length > 0 || !isFloat(input) || !output)
    throw new Error('it must take one tensor of floats, and give one');
  const Values = input.type === 'float32' ? Float32Array : Float64Array;
  port.on('message', async (features) => {
    try {
      const shape = [...input.shape.slice(0, -1).map(() => 1), features.length];
      const results = await session.run({ [input.name]: new Tensor(Values.from(features), shape) }, [output.name]);
      port.postMessage(Array.from(results[output.name].data));
    } catch (error) {
      port.postMessage(String(error?.message ?? error));
    }
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  });
  parentPort.postMessage(input.shape.at(-1));
});`;

async function start(base64: string): Promise<Model> {
  const { port1: port, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const runtime = createRequire(import.meta.url).resolve('onnxruntime-web');
  const workerData = { runtime, bytes: Buffer.from(base64, 'base64'), port: port2, done };
  const worker = new Worker(THREAD, { eval: true, execArgv: [], workerData, transferList: [port2] });
  const [width] = (await once(worker, 'message')) as [number | string | undefined];
  worker.unref();
  let isStuck = false;
  worker.on('error', () => (isStuck = true));
  return {
    featureCount: typeof width === 'number' ? width : undefined,
    takesMissing: false,
    predict(features) {
      if (!isStuck) {
        Atomics.store(done, 0, 0);
        port.postMessage(features);
        // The wake-up of the prediction before can come late, so the flag decides.
        while (!isStuck && Atomics.load(done, 0) === 0)
          isStuck = Atomics.wait(done, 0, 0, MAX_PREDICTION_MS) === 'timed-out';
      }
      if (isStuck) throw new Error(`a prediction took more than ${MAX_PREDICTION_MS} ms`);
      const answer = receiveMessageOnPort(port)!.message as number[] | string;
      if (typeof answer === 'string') throw new Error(answer);
      return answer;
    },
  };
}

const models = new Map<string, Promise<Model>>();

/** Loads an ONNX file, given in base64. All shards of a process share one copy of each model. */
export function loadOnnx(base64: string): Promise<Model> {
  if (!models.has(base64)) models.set(base64, start(base64));
  return models.get(base64)!;
}
