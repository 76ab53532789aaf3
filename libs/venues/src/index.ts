export { openFixConnection } from './fix/connection';
