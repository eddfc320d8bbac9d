import { unique } from '../../collections.ts';
import type { Declaration } from './declaration.ts';
import { soundsLikeAssertion } from './declared-tests.ts';
import { IDENTIFIER, identifiersIn } from './names.ts';

const BINDINGS = /(?:\b(?:const|let|var) [[{][^=;]*[\]}]|(?<![\w$.])[\w$]+(?:, [\w$]+)*) ?:?=(?![=>])/g;
const LIBRARIES = ['assert', 'expect', 'require', 'should'];

/** The test with other names for what only sounds like an assertion: a variable `errors`, or a changed `checkout`. */
export function withPlainNames(declaration: Declaration, isChangedFunction: (name: string) => boolean): Declaration {
  const { body } = declaration;
  const variables = new Set(identifiersIn((body.match(BINDINGS) ?? []).join(' ')));
  const isData = (name: string) => variables.has(name) && !body.includes(`${name}(`);
  const misleading = unique(identifiersIn(body)).filter(
    (name) => soundsLikeAssertion(name) && !LIBRARIES.includes(name) && (isChangedFunction(name) || isData(name)),
  );
  const plain = (name: string) => (misleading.includes(name) ? `name${misleading.indexOf(name)}` : name);
  return { ...declaration, body: body.replace(IDENTIFIER, plain) };
}
