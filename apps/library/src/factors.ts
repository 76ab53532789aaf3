export * from '@tranche/factors/api';
