/** A pino logger fits, and so does `console`. */
export type Log = Record<'debug' | 'info' | 'warn', (message: string) => void>;
