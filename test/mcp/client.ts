import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, type Project } from '../support/project.ts';

/** The SDK's own client, talking to `surety mcp` in the project. */
export async function connect({ root, env }: Pick<Project, 'root' | 'env'>) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: root, env }));
  const raw = (name: string, args: object = {}, options?: Parameters<Client['callTool']>[1]): Promise<any> =>
    client.callTool({ name, arguments: { ...args } }, options);
  const call = async (...args: Parameters<typeof raw>) => (await raw(...args)).structuredContent;
  return { client, raw, call, close: () => client.close() };
}
