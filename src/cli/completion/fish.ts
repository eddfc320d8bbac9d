import type { Outline } from '../outline.ts';

const quoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;

function completionsFor({ path, options, commands, arguments: [first] }: Outline): string[] {
  const choosing = (choices: string[]) => `-f -a ${quoted(choices.join(' '))}`;
  return [
    ...commands.map(({ name, description }) => `${choosing([name])} -d ${quoted(description)}`),
    ...(first?.argChoices ? [choosing(first.argChoices)] : []),
    ...options.map(({ long = '', description, required, argChoices }) =>
      [`-l ${long.slice(2)}`, required && '-r', argChoices && choosing(argChoices), `-d ${quoted(description)}`]
        .filter(Boolean)
        .join(' '),
    ),
  ].map((completion) => `complete -c surety -n "__surety_at '${path}'" ${completion}`);
}

export const fishScript = (outlines: Outline[]): string => `function __surety_at
  set -l at surety
  for word in (commandline -opc)[2..]
    if contains -- "$at $word" ${outlines.map(({ path }) => quoted(path)).join(' ')}
      set at "$at $word"
    end
  end
  test "$at" = "$argv[1]"
end
${outlines.flatMap(completionsFor).join('\n')}
`;
