import { shellWord } from '../../core/words.ts';
import type { Outline } from '../outline.ts';

const list = (words: (string | undefined)[]) => shellWord(words.filter(Boolean).join(' '));

/** Where it offers no word, bash completes file names. */
export function bashScript(outlines: Outline[]): string {
  const values = outlines.flatMap(({ path, options }) =>
    options
      .filter(({ required }) => required)
      .map(({ long, argChoices = [] }) => `    '${path}:${long}:'*) words=${list(argChoices)} ;;`),
  );
  const words = outlines.flatMap(({ path, options, commands, arguments: [first] }) => [
    `    '${path}':*:-*) words=${list(options.map(({ long }) => long))} ;;`,
    `    '${path}':*) words=${list([...commands.map(({ name }) => name), ...(first?.argChoices ?? [])])} ;;`,
  ]);
  return `_surety() {
  local current=\${COMP_WORDS[COMP_CWORD]} command=surety word words=
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$command $word" in
      ${outlines.map(({ path }) => `'${path}'`).join('|')}) command="$command $word" ;;
    esac
  done
  case "$command:\${COMP_WORDS[COMP_CWORD-1]}:$current" in
${[...values, ...words].join('\n')}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _surety surety
`;
}
