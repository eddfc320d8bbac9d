import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { abridge } from '../core/words.ts';
import type { AgentRequest } from './executor.ts';

export type Transcript = ReturnType<typeof openTranscript>;

/** The stage's log, and the line of progress that shows the agent's latest action. */
export function openTranscript({ logFile, onActivity }: AgentRequest) {
  mkdirSync(dirname(logFile), { recursive: true });
  const write = (line: string) => appendFileSync(logFile, `${line}\n`);
  return {
    write,
    act(action: string): void {
      write(action);
      onActivity?.(abridge(action, 200));
    },
    redact: (text: string) => text,
    close() {},
  };
}
