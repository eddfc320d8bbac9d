import { autocompleteMultiselect, isCancel, log } from '@clack/prompts';
import { labelOf } from '../core/spec/manifest.ts';
import { abridge } from '../core/words.ts';
import { printable } from '../report/text/layout.ts';
import type { Candidate } from '../runtime/link/catalog.ts';
import type { Pairing } from '../runtime/link/draft.ts';
import type { Links } from '../runtime/link/links.ts';

const line = (text: string, length: number) => printable(abridge(text, length));

function hintOf({ file, needs_change }: Candidate): string {
  const need = needs_change === null ? [] : needs_change ? 'needs the change' : 'passes without the change';
  return line([file ?? [], need].flat().join(', '), 100);
}

/** Asks for each obligation's tests in turn. Leaving early keeps the choices made so far. */
export async function pickTests({ obligations, tests }: Pairing): Promise<Links> {
  const options = tests.map((test) => ({ value: test.link, label: line(test.link, 100), hint: hintOf(test) }));
  const links: Links = [];
  log.info('Enter with nothing selected skips an obligation. Esc saves and leaves.');
  for (const [index, obligation] of obligations.entries()) {
    const message = `${index + 1}/${obligations.length}  ${labelOf(obligation)}  ${line(obligation.title, 200)}`;
    const picked = await autocompleteMultiselect({ message, options, maxItems: 10 });
    if (isCancel(picked)) break;
    links.push({ obligation_id: obligation.obligation_id, tests: picked });
  }
  return links;
}
