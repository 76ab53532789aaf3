export { factorDestination, factorsFile } from './factor-files';
export { FactorTable } from './factor-table';
