import type { Project } from '../support/project.ts';
import { until } from '../support/scenario.ts';

/** Starts `surety ui` in a project, with a client for its API. */
export async function serve(project: Project, ...args: string[]) {
  const { child, output, done } = project.start('ui', '--json', ...args);
  await until(() => output.stdout.endsWith('\n') || child.exitCode !== null);
  const { url, port } = JSON.parse(output.stdout).data as { url: string; port: number };
  const token = new URL(url).searchParams.get('token') as string;

  async function call(path: string, body?: unknown): Promise<{ status: number; ok: boolean; data: any; error: any }> {
    const response = await fetch(new URL(`/api/features${path}`, url), {
      headers: { authorization: `Bearer ${token}` },
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, ...(await response.json()) };
  }

  return {
    url,
    port,
    token,
    call,
    get: async (path = '') => (await call(path)).data,
    end() {
      child.kill('SIGINT');
      return done;
    },
  };
}
