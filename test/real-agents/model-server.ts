import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';

/** One request to the model, in the same terms for both makers. */
export interface ModelCall {
  /** Everything that the conversation holds from the user and the system. */
  prompt: string;
  /** What the tools have answered so far. */
  outputs: string[];
  /** How many replies the model has given in this conversation. */
  step: number;
  body: any;
}

export type Reply =
  | { say: string }
  | { run: string }
  | { write: string; text: string }
  | { result: object }
  /** A tool of the agent, by the maker's name for it. A string is the input of one of Codex's custom tools. */
  | { tool: string; input: object | string }
  | { status: number; error: object; headers?: Record<string, string> }
  | 'hang';

/** A list gives its replies in turn, and then repeats the last. */
export type Script = Reply[] | ((call: ModelCall) => Reply);

const TOKENS_PER_CALL = { input: 1000, output: 100 };

/** Speaks Anthropic's Messages API and OpenAI's Responses API, as far as the two programs need. */
export async function startModelServer(script: Script) {
  const calls: ModelCall[] = [];
  const server = createServer(async (request, response) => {
    const text = await readBody(request);
    const api = APIS[new URL(request.url ?? '', 'http://localhost').pathname];
    if (!api || request.method !== 'POST') return response.writeHead(404).end();
    const body = JSON.parse(text);
    const call = { ...api.read(body), body };
    calls.push(call);
    const reply = typeof script === 'function' ? script(call) : script[Math.min(calls.length, script.length) - 1];
    if (reply === 'hang') return;
    if (!('status' in reply)) return stream(response, api.events(reply, `${calls.length}`, body));
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify({ type: 'error', error: reply.error }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    close: () => void server.close().closeAllConnections(),
  };
}

function stream(response: ServerResponse, events: any[]) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

const textOf = (content: any): string =>
  typeof content === 'string' ? content : (content ?? []).map((part: any) => part.text ?? '').join('\n');

const messages = {
  read(body: any) {
    const given = body.messages.filter(({ role }: any) => role !== 'assistant');
    const results = given.flatMap(({ content }: any) => content).filter(({ type }: any) => type === 'tool_result');
    return {
      prompt: [body.system, ...given.map(({ content }: any) => content)].map(textOf).join('\n'),
      outputs: results.map(({ content }: any) => textOf(content)),
      step: body.messages.length - given.length,
    };
  },
  events(reply: any, id: string, { model }: any) {
    let [name, input] = [reply.tool, reply.input];
    if (reply.run) [name, input] = ['Bash', { command: reply.run }];
    if (reply.write) [name, input] = ['Write', { file_path: reply.write, content: reply.text }];
    if (reply.result) [name, input] = ['StructuredOutput', reply.result];
    const [block, delta] = name
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: reply.say },
        ];
    const usage = { input_tokens: TOKENS_PER_CALL.input, output_tokens: 1 };
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: name ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: TOKENS_PER_CALL.output },
      },
      { type: 'message_stop' },
    ];
  },
};

const responses = {
  read: ({ input }: any) => ({
    prompt: input.map(({ role, content }: any) => (role === 'assistant' ? '' : textOf(content))).join('\n'),
    outputs: input.filter(({ type }: any) => type?.endsWith('_output')).map(({ output }: any) => textOf(output)),
    step: input.filter(({ type, role }: any) => role === 'assistant' || type?.endsWith('_call')).length,
  }),
  events(reply: any, id: string) {
    const cmd = reply.write
      ? `mkdir -p "$(dirname '${reply.write}')" && cat > '${reply.write}' <<'END'\n${reply.text.trimEnd()}\nEND`
      : reply.run;
    const [name, input] = cmd
      ? ['exec_command', { cmd, login: false, yield_time_ms: 30_000 }]
      : [reply.tool, reply.input];
    const text = reply.say ?? JSON.stringify(reply.result);
    let item: object = {
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    };
    if (typeof input === 'string') item = { type: 'custom_tool_call', call_id: `call_${id}`, name, input };
    else if (name) item = { type: 'function_call', call_id: `call_${id}`, name, arguments: JSON.stringify(input) };
    const { input: input_tokens, output: output_tokens } = TOKENS_PER_CALL;
    const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
  },
};

const APIS: Record<string, typeof messages> = { '/v1/messages': messages, '/v1/responses': responses };
