import * as z from 'zod';
import { parseIfValid } from '../core/parse-if-valid.ts';
import { abridge } from '../core/words.ts';
import type { Transcript } from './transcript.ts';

const Tokens = z.number().catch(0);

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  id: z.string().optional(),
  tool_use_id: z.string().optional(),
  is_error: z.boolean().optional(),
  content: z.unknown().optional(),
});

const Retry = z.object({
  type: z.literal('system'),
  subtype: z.literal('api_retry'),
  attempt: z.number(),
  retry_delay_ms: z.number().catch(0),
  error_status: z.number().nullish(),
  error: z.string().catch('unknown'),
});

const Result = z.object({
  type: z.literal('result'),
  // A refused request still has the subtype "success".
  is_error: z.boolean().catch(false),
  subtype: z.string().catch(''),
  result: z.string().optional().catch(undefined),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
  structured_output: z.unknown().optional(),
  session_id: z.string().optional(),
  total_cost_usd: z.number().catch(0),
  usage: z
    .object({
      input_tokens: Tokens,
      cache_read_input_tokens: Tokens,
      cache_creation_input_tokens: Tokens,
      output_tokens: Tokens,
    })
    .optional(),
});

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal(['assistant', 'user']),
    message: z.object({ content: z.array(Block) }).optional(),
    error: z.string().optional(),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  Retry,
  Result,
]);

/** What Claude Code's `stream-json` output has told so far. */
export interface ClaudeState {
  runningTools: Set<string | undefined>;
  /** The request that is being retried. */
  retry?: z.infer<typeof Retry>;
  /** The kind of error, such as `rate_limit`, with which the latest request failed for good. */
  error?: string;
  resetAt?: number;
  result?: z.infer<typeof Result>;
}

/** Lines that are no known event are passed over: each release adds some. */
export function readClaudeLine(line: string, state: ClaudeState, transcript: Transcript): void {
  const event = parseIfValid(Event, line);
  if (!event) return;
  switch (event.type) {
    case 'result':
      state.result = event;
      return;
    case 'system':
      state.retry = event;
      transcript.act(`Retrying after ${event.error} (try ${event.attempt})`);
      return;
    case 'rate_limit_event': {
      const { status, resetsAt } = event.rate_limit_info;
      state.resetAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined;
      return;
    }
    case 'assistant':
      state.error = event.error;
      if (!event.error) state.retry = undefined;
  }
  for (const block of event.message?.content ?? []) readBlock(block, state, transcript);
}

function readBlock(block: z.infer<typeof Block>, { runningTools }: ClaudeState, transcript: Transcript): void {
  if (block.type === 'tool_use') {
    runningTools.add(block.id);
    const { command, file_path, pattern } = block.input ?? {};
    transcript.act(`${block.name} ${command ?? file_path ?? pattern ?? ''}`.trim());
  } else if (block.type === 'tool_result') {
    runningTools.delete(block.tool_use_id);
    // A denied tool does not fail the run, so the log is the only place that shows it.
    if (block.is_error) transcript.write(`  failed: ${abridge(String(block.content), 500)}`);
  } else if (block.text) transcript.act(block.text);
}
