import { McpServer, ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import packageFile from '../../package.json' with { type: 'json' };
import { TOOLS } from './tools.ts';

const INSTRUCTIONS =
  "Surety shows which of a spec's obligations are built and proven. Read feature_get_context, write code and tests " +
  'that cite the obligations, and call audit until no gap is open. Only a person can waive or accept anything.';

/** A client may give up on a call that is silent for long, and one check can be. */
const HEARTBEAT_MS = 10_000;

/** Serves the tools on stdin and stdout, until stdin ends or `signal` aborts. Either cancels the calls under way. */
export function serve(signal: AbortSignal): void {
  const connection = serveStdio(createServer);
  signal.addEventListener('abort', () => void connection.close());
}

function createServer(): McpServer {
  const mcp = new McpServer({ name: 'surety', version: packageFile.version }, { instructions: INSTRUCTIONS });
  // `registerTool` would check the arguments itself, and answer a fault with text in place of the envelope.
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools: TOOLS.map(({ listing }) => listing) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: request }) => {
    const tool = TOOLS.find(({ listing }) => listing.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Surety has no tool "${params.name}".`);
    const { onProgress, stop } = progressOf(request);
    const { envelope, isError } = await tool.call(params.arguments ?? {}, { signal: request.signal, onProgress });
    stop();
    const text = JSON.stringify(envelope);
    return { content: [{ type: 'text', text }], structuredContent: { ...envelope }, isError };
  });
  return mcp;
}

function progressOf({ _meta, notify }: ServerContext['mcpReq']) {
  const progressToken = _meta?.progressToken;
  let [progress, latest] = [0, 'Working'];
  function onProgress(message: string) {
    latest = message;
    if (progressToken === undefined) return;
    // A client that has left needs no progress.
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
      () => {},
    );
  }
  const heartbeat = setInterval(() => onProgress(latest), HEARTBEAT_MS);
  return { onProgress, stop: () => clearInterval(heartbeat) };
}
