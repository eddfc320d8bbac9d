import type { Option } from 'commander';
import { shellWord } from '../../core/words.ts';
import type { Outline } from '../outline.ts';

const functionOf = (path: string) => `_${path.replaceAll(' ', '_')}`;
const valuesOf = (choices: string[] | undefined) => (choices ? `(${choices.join(' ')})` : '_files');

const optionSpec = ({ long, description, required, argChoices }: Option) =>
  `*${long}[${description.replace(/[[\]:\\]/g, '\\$&')}]${required ? `:value:${valuesOf(argChoices)}` : ''}`;

function functionFor({ path, options, commands, arguments: [first] }: Outline): string {
  const rest = commands.length > 0 ? ['1:command:->command', '*::argument:->inner'] : [];
  const own = first && commands.length === 0 ? [`*:${first.name()}:${valuesOf(first.argChoices)}`] : [];
  const specs = [...options.map(optionSpec), ...rest, ...own].map((spec) => ` \\\n    ${shellWord(spec)}`).join('');
  if (commands.length === 0) return `${functionOf(path)}() {\n  _arguments${specs}\n}\n`;
  return `${functionOf(path)}() {
  local curcontext=$curcontext state line
  local -a choices=(${commands.map(({ name, description }) => `\n    ${shellWord(`${name}:${description}`)}`).join('')}
  )
  _arguments -C${specs}
  case $state in
    command) _describe command choices ;;
    inner) (( $+functions[${functionOf(path)}_$line[1]] )) && ${functionOf(path)}_$line[1] ;;
  esac
}
`;
}

/** Works both when it is sourced and as a file called `_surety` on the `fpath`. */
export const zshScript = (outlines: Outline[]): string => `#compdef surety
${outlines.map(functionFor).join('')}if [[ $funcstack[1] == _surety ]]; then _surety "$@"; else compdef _surety surety; fi
`;
