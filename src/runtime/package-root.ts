import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The package's own folder, whether this code runs from its source or from the bundle. */
export const packageRoot = (): string => dirname(createRequire(import.meta.url).resolve('surety/package.json'));
