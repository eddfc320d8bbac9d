import { Command } from 'commander';
import { interruption } from '../interrupt.ts';

export const mcpCommand = new Command('mcp')
  .description('serve plans, audits and links to an agent over MCP, on stdio')
  .action(async () => (await import('../../mcp/server.ts')).serve(interruption()));
