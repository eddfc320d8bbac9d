import type { Declaration } from './declaration.ts';
import { TAUTOLOGY } from './declared-tests.ts';
import { languageOf } from './language.ts';
import { shapeOf } from './names.ts';

const COMPARISON =
  /\b(assert\.(strict|deep|deepStrict)?[eE]qual|(strict|deep|deepStrict)Equal|assert\.match|assert(Array|List|Dict|Almost)?Equals?|(assert|require)\.Equal)\(|(?<!\.not)\.to(Be|BeCloseTo|(Strict)?Equal|Match(Object)?|Contain(Equal)?|HaveLength)\(|\bassert\b.*(==|['"] in | is (True|False)\b|\.((starts|ends)[wW]ith|includes)\(['"])|\bif .* != (?!nil)/;
const LOOSE = /\b(typeof|instanceof|isArray|catch|except|suppress|recover|return)\b|\btype\(|\bexpect\.any/;

export const isComparison = (shape: string): boolean => COMPARISON.test(shape.replace(TAUTOLOGY, ''));

/** Whether the source of a test compares a value, and shows no way to slip past the comparison or settle for a type. */
export function comparesValues({ file, body }: Declaration): boolean {
  const shape = shapeOf(file, body);
  return isComparison(shape) && !LOOSE.test(shape);
}

/** Whether a test asks that a spy was left alone, which code that does nothing also satisfies. */
export const expectsNoCall = ({ body }: Declaration): boolean =>
  /not\.to(HaveBeen|Be)Called|CalledTimes\(0\)|assert_not_(called|awaited)|callCount\(\), 0\)|\bnever\(\)/.test(body);

/** Whether a Go test asks that an error be nil, and keeps no other result of the call. */
export function expectsNoError({ file, body }: Declaration): boolean {
  const shape = shapeOf(file, body);
  return languageOf(file) === 'go' && /!= nil|\.NoError\(/.test(shape) && !/\b(?!_,)\w+, (_, )*err :?=/.test(shape);
}
