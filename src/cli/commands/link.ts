import { abridge, count, listSome, shellWord } from '../../core/words.ts';
import { firstOf, page } from '../../report/text/layout.ts';
import type { Linked } from '../../runtime/operations/link.ts';
import { BASE_OPTION, command, type Json, SPEC_ARGUMENT } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

interface Flags extends Json {
  pick?: boolean;
  replace?: boolean;
  base?: string;
}

function linkedText({ feature_id, path, links, dropped, unlinked }: Linked): string {
  const linked = Object.entries(links);
  const nothing = unlinked.length > 0 ? 'Nothing was linked.' : 'No obligation lacks a test.';
  const quoted = (tests: string[]) => listSome(tests.map((test) => `"${abridge(test, 80)}"`)) || 'cleared';
  return page(
    linked.length > 0
      ? `Saved links for ${count(linked.length, 'obligation')} in ${path}. Read and commit it.`
      : nothing,
    [
      ...firstOf(linked, 50, ([label, tests]) => [`  ✓ ${label}  ${quoted(tests)}`]),
      ...firstOf(dropped, 25, ({ message }) => [`  ! Dropped: ${message}`]),
      ...(unlinked.length > 0 ? [`  ✗ No test for ${listSome(unlinked, 10)}.`] : []),
    ],
    `Next: surety audit ${shellWord(feature_id)}`,
  );
}

export const linkCommand = command('link', 'link existing tests to obligations, without renaming them')
  .argument(...SPEC_ARGUMENT)
  .argument('[obligation]', 'such as FR-002 (default: draft links for all that lack a test)')
  .argument('[tests...]', 'test names or test files')
  .option('--replace', "set the obligation's links in place of adding to them")
  .option('--pick', 'pick from a list even though an agent is configured')
  .option(...BASE_OPTION)
  .action(async (spec: string, obligation: string | undefined, tests: string[], flags: Flags) => {
    const { link, draftLinks } = await import('../../runtime/operations/link.ts');
    const { json, base, replace, pick: preferPick } = flags;
    if (obligation !== undefined || replace) {
      const links = obligation === undefined ? [] : [{ obligation_id: obligation, tests }];
      return printAnswer(await link({ spec, links, replace }), json, linkedText);
    }
    const onTerminal = process.stdin.isTTY && process.stdout.isTTY && !json;
    const pick = onTerminal ? (await import('../pick-tests.ts')).pickTests : undefined;
    const watch = { signal: interruption(), onProgress: printProgress };
    printAnswer(await draftLinks({ spec, base, pick, preferPick, ...watch }), json, linkedText);
  });
