import * as z from 'zod';
import { parseIfValid } from '../core/parse-if-valid.ts';
import { Usage } from '../core/usage.ts';
import { abridge } from '../core/words.ts';
import type { Transcript } from './transcript.ts';

const Item = z.object({
  id: z.string().optional(),
  type: z.string(),
  text: z.string().optional(),
  command: z.string().optional(),
  exit_code: z.number().nullish(),
  aggregated_output: z.string().optional(),
  changes: z.array(z.object({ path: z.string() })).optional(),
});

const Event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal(['item.started', 'item.completed']), item: Item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('turn.completed'), usage: Usage.optional() }),
]);

/** What the output of `codex exec --json` has told so far. */
export interface CodexState {
  runningCommands: Set<string | undefined>;
  thread?: string;
  lastMessage?: string;
  /** Why the latest request failed. Codex gives words only, and no status. */
  error?: string;
  ending?: 'completed' | 'failed';
  /** Of the whole thread. */
  usage?: Usage;
}

/** Lines that are no known event are passed over: each release adds some. */
export function readCodexLine(line: string, state: CodexState, transcript: Transcript): void {
  const event = parseIfValid(Event, line);
  switch (event?.type) {
    case 'thread.started':
      state.thread = event.thread_id;
      return;
    case 'error':
      state.error = event.message;
      transcript.act(event.message);
      return;
    case 'turn.failed':
      state.ending = 'failed';
      state.error = event.error.message;
      return;
    case 'turn.completed':
      state.ending = 'completed';
      state.usage = event.usage;
      return;
    case 'item.started':
      state.error = undefined;
      if (!event.item.command) return;
      state.runningCommands.add(event.item.id);
      transcript.act(`Run ${event.item.command}`);
      return;
    case 'item.completed': {
      const { id, type, text, changes, exit_code, aggregated_output = '' } = event.item;
      state.error = undefined;
      state.runningCommands.delete(id);
      if (type === 'agent_message') state.lastMessage = text;
      if (text) transcript.act(text);
      if (changes) transcript.act(`Edit ${changes.map(({ path }) => path).join(', ')}`);
      if (exit_code) transcript.write(`  failed: ${abridge(aggregated_output.slice(-500), 500)}`);
    }
  }
}
