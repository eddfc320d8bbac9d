import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SuretyError } from '../core/errors.ts';

const PACKAGES = ['client', 'worker', 'workflow', 'activity', 'envconfig'].map((name) => `@temporalio/${name}`);

/** Imports a module that needs the Temporal SDK, which is an optional install. */
export async function withTemporal<Module>(load: () => Promise<Module>): Promise<Module> {
  for (const name of PACKAGES) {
    try {
      createRequire(import.meta.url).resolve(name);
    } catch {
      throw new SuretyError('TEMPORAL_MISSING', `A fleet needs the Temporal SDK, and ${name} is not installed.`, {
        next: installLine(fileURLToPath(import.meta.url)),
      });
    }
  }
  return load();
}

/** The packages have to go where this copy of Surety looks for its imports. */
function installLine(ownFile: string): string {
  const names = PACKAGES.join(' ');
  if (ownFile.includes('/_npx/')) return `Install Surety in place of running it with npx, and beside it: ${names}`;
  return `npm install ${ownFile.includes('/lib/node_modules/surety/') ? '--global' : '--save-dev'} ${names}`;
}
