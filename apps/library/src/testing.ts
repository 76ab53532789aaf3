export * from '@tranche/testing';
