// What a client needs at run time. It loads no library, unlike the index, so a short command starts quickly.
export * from './input-error';
export * from './subjects';
