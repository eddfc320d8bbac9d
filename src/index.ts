export { SuretyError } from './core/errors.ts';
