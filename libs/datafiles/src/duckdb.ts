import { createRequire } from 'node:module';
import type * as Bindings from '@duckdb/node-bindings';

// DuckDB is large, so this file is only ever loaded with import().

export { DuckDBInstance } from '@duckdb/node-api';

export const bindings = createRequire(import.meta.url)('@duckdb/node-bindings') as typeof Bindings;
