// The least chart that pauses and resumes. Ours also carries an order's terms, children and timers.
import { createServer } from 'node:http2';
import { requirePeer, SERVICE_PORT } from './restate-packages';

// The SDK needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};

const { assign, createMachine } = requirePeer('xstate');
const { xstate } = requirePeer('@restatedev/xstate');
const { createEndpointHandler } = requirePeer('@restatedev/restate-sdk');

const actions = assign({ transitions: ({ context }) => context.transitions + 1 });
const order = createMachine({
  id: 'order',
  initial: 'Placing',
  context: { transitions: 0 },
  states: {
    Placing: { on: { pause: { target: 'Pause', actions } } },
    Pause: { on: { resume: { target: 'Placing', actions } } },
  },
});

createServer(createEndpointHandler({ services: [xstate('order', order)] })).listen(SERVICE_PORT, '127.0.0.1');
