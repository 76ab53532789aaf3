import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export const portNumber = wholeNumber(0, 65_535);

export function serversOption(): Option {
  return new Option(
    '--servers <urls>',
    'NATS servers, separated by commas (default: NATS_URL, else nats://127.0.0.1:4222)',
  );
}
