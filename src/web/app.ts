import { basename } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { etag } from 'hono/etag';
import { secureHeaders } from 'hono/secure-headers';
import * as z from 'zod';
import { answer } from '../core/answer.ts';
import { contentPolicy, pageHtml } from '../report/html.ts';
import { explainFailure } from '../runtime/failure.ts';
import { obligationDiffs } from '../runtime/views/diffs.ts';
import { featureView } from '../runtime/views/feature.ts';
import { featureRows, type Source } from '../runtime/views/features.ts';
import { logView } from '../runtime/views/log.ts';
import { pageAssets } from '../runtime/views/page-assets.ts';
import { Action } from './action.ts';
import { guard, refuse } from './guard.ts';
import type { Performed } from './perform.ts';

interface AppOptions {
  token: string;
  source: Source;
  act(action: Action, feature: string): Promise<Performed>;
}

const MOST_BODY_BYTES = 64 * 1024;

/** The page and its API, which answers in the envelope of `--json`. */
export function dashboardApp({ token, source, act }: AppOptions) {
  const name = basename(source.repo.root);
  const assets = pageAssets('dashboard');
  const policy = `${contentPolicy(assets)}; connect-src 'self'`;
  const page = pageHtml(assets, { title: `${name} · Surety`, policy, data: { name } });
  const limit = bodyLimit({
    maxSize: MOST_BODY_BYTES,
    onError: (c) =>
      refuse(c, 413, 'USAGE', `A request may be ${MOST_BODY_BYTES / 1024} KiB long.`, 'Shorten the text.'),
  });

  return new Hono<{ Bindings: HttpBindings }>()
    .use(secureHeaders({ xFrameOptions: 'DENY', strictTransportSecurity: false }))
    .use((c, next) => {
      c.header('Content-Security-Policy', `${policy}; frame-ancestors 'none'`);
      c.header('Cache-Control', 'no-store');
      return next();
    })
    .use(guard(token))
    .get('/', (c) => c.html(page))
    .get('/api/*', etag())
    .get('/api/features', async (c) => c.json(answer(await featureRows(source))))
    .get('/api/features/:feature', async (c) => c.json(answer(await featureView(source, c.req.param('feature')))))
    .get('/api/features/:feature/diffs/:obligation', async (c) =>
      c.json(answer(await obligationDiffs(source, c.req.param('feature'), c.req.param('obligation')))),
    )
    .get('/api/features/:feature/log', async (c) =>
      c.json(answer(await logView(source, c.req.param('feature'), c.req.query('name')))),
    )
    .post('/api/features/:feature', limit, async (c) => {
      const { data, error } = Action.safeParse(await c.req.json().catch(() => undefined));
      if (error) return refuse(c, 400, 'USAGE', `That is no action. ${z.prettifyError(error)}`, 'Reload the page.');
      const performed = await act(data, c.req.param('feature'));
      return c.json(performed, performed.ok ? 200 : 409);
    })
    .notFound((c) => refuse(c, 404, 'USAGE', 'The dashboard has nothing at this address.', 'Reload the page.'))
    .onError((thrown, c) => {
      const { body, code, exitStatus } = explainFailure(thrown);
      const status = code === 'INTERNAL_ERROR' ? 500 : code.endsWith('_UNKNOWN') ? 404 : exitStatus === 1 ? 409 : 400;
      return c.json({ ok: false, error: body }, status);
    });
}
