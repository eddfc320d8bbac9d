import { stripVTControlCharacters } from 'node:util';
import { openLog } from '../checks/log.ts';
import { secretValues } from '../checks/secrets.ts';
import { redact } from '../core/redact.ts';
import { abridge } from '../core/words.ts';
import type { AgentRequest } from './executor.ts';

export type Transcript = ReturnType<typeof openTranscript>;

/** The stage's log, and the line of progress that shows the agent's latest action. Neither shows a secret. */
export function openTranscript({ logFile, onActivity, secrets: given = [] }: AgentRequest) {
  const secrets = [...secretValues(), ...given];
  const log = openLog(logFile, secrets);
  const clean = (text: string) => redact(stripVTControlCharacters(text), secrets).replace(/[^\P{Cc}\n]/gu, ' ');
  const write = (line: string) => log.write(`${line}\n`);

  function show(action: string): void {
    const line = abridge(clean(action.slice(0, 4000)), 200);
    if (line) onActivity?.(line);
  }

  function act(action: string): void {
    write(action);
    show(action);
  }

  return { act, write, show, clean, copy: log.write, close: log.close };
}
