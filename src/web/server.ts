import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, SuretyError } from '../core/errors.ts';
import { mailboxOf } from '../runtime/cycle/mailbox.ts';
import { explainFailure } from '../runtime/failure.ts';
import { enter } from '../runtime/operations/place.ts';
import type { Action } from './action.ts';
import { dashboardApp } from './app.ts';
import { newToken } from './guard.ts';
import type { Setting } from './perform.ts';

export interface DashboardOptions extends Omit<Setting, 'signal'> {
  /** The default is any free one. */
  port?: number;
}

export interface Dashboard {
  /** With the token. */
  url: string;
  port: number;
  /** Ends once the runs that the page started have stopped and committed their work. */
  close(): Promise<void>;
}

export async function serveDashboard({ port = 0, ...options }: DashboardOptions = {}): Promise<Dashboard> {
  const { repo } = await enter(options);
  const closing = new AbortController();
  const setting = { ...options, cwd: repo.root, signal: closing.signal };
  const underWay = new Set<Promise<unknown>>();

  async function act(action: Action, feature: string) {
    // Looking needs none of what runs a feature.
    const { perform } = await import('./perform.ts');
    const { answered, ended } = perform(action, feature, setting);
    const settled = ended
      .catch((error) => options.onNotice?.(`${feature}: ${explainFailure(error).message}`))
      .finally(() => underWay.delete(settled));
    underWay.add(settled);
    return answered;
  }

  const token = newToken();
  const app = dashboardApp({ token, source: { repo, mailbox: mailboxOf(repo, options) }, act });
  // The GitHub client shares this process, and needs Node's own Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new SuretyError('PORT_UNAVAILABLE', `Port ${port} cannot be used: ${messageOf(error)}`, {
      next: 'Choose another with --port, or leave it out to get a free one.',
    });
  });

  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://127.0.0.1:${bound}/?token=${token}`,
    port: bound,
    async close() {
      server.close();
      closing.abort();
      await Promise.all(underWay);
      server.closeAllConnections();
    },
  };
}
