import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import type { ClientErrorStatusCode } from 'hono/utils/http-status';
import { errorBody } from '../core/errors.ts';

export const newToken = (): string => randomBytes(24).toString('base64url');

export const refuse = (context: Context, status: ClientErrorStatusCode, code: string, message: string, next: string) =>
  context.json({ ok: false, error: errorBody(code, message, { next }) }, status);

const OPEN_IT = 'Open the address that `surety ui` printed.';

/** Lets in only the page that this launch served: no other site, no rebound name, and no other local user. */
export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const expected = Buffer.from(token);
  return async (context, next) => {
    const { req, env } = context;
    const host = req.header('host') ?? '';
    const [, port = '80'] = host.split(':');
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || Number(port) !== env.incoming.socket.localPort)
      return refuse(context, 403, 'HOST_REFUSED', 'The dashboard answers only under its own address.', OPEN_IT);
    const origin = req.header('origin');
    if (origin !== undefined && origin !== `http://${host}`)
      return refuse(context, 403, 'ORIGIN_REFUSED', 'The dashboard answers only its own page.', OPEN_IT);

    // Not a cookie, which a browser would also hand to every other server on this host.
    const inAddress = req.method === 'POST' ? undefined : req.query('token');
    const given = Buffer.from(req.header('authorization')?.replace(/^Bearer /, '') ?? inAddress ?? '');
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return refuse(context, 401, 'TOKEN_REFUSED', 'The token is missing, or is from another launch.', OPEN_IT);
    return next();
  };
}
