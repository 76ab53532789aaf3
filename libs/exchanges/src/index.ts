export { loadCcxt } from './ccxt';
export * from './exchanges';
export { Recording } from './recording';
