import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Puts TLS and an API key in front of a server that has neither, as a hosted Temporal does. */
export async function startGateway(target: string, apiKey: string) {
  const folder = mkdtempSync(join(tmpdir(), 'gateway-'));
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=temporal.test -addext subjectAltName=DNS:temporal.test';
  const files = ['-addext', 'basicConstraints=critical,CA:FALSE', '-keyout', key, '-out', certificate];
  execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'ignore' });

  const upstream = connect(`http://${target}`).on('error', () => {});
  const gateway = createSecureServer({ key: readFileSync(key), cert: readFileSync(certificate) });
  gateway.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { 'content-type': 'application/grpc', 'grpc-status': 16, 'grpc-message': 'Wrong key' };
      return stream.respond(refusal, { endStream: true });
    }
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => {});
    let trailers = {};
    call.on('trailers', (received) => (trailers = received));
    call.on('response', (response) => {
      if (stream.destroyed) return;
      if ('grpc-status' in response) return stream.respond(response, { endStream: true });
      stream.respond(response, { waitForTrailers: true });
      call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
    });
    stream.on('close', () => call.destroy()).pipe(call);
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    upstream.destroy();
    gateway.close();
  });
  return { address: `127.0.0.1:${(gateway.address() as AddressInfo).port}`, certificate };
}
