import { command } from '../command.ts';

export const mcpCommand = command('mcp', 'serve the operations over MCP');
