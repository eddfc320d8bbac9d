import { goBlocks, javaBlocks, rustBlocks } from './braced-blocks.ts';
import { type Block, type Declaration, nest } from './declaration.ts';
import { type Language, languageOf } from './language.ts';
import { pythonBlocks } from './python-blocks.ts';
import { type Scan, scan } from './scan.ts';
import { scriptBlocks } from './script-blocks.ts';

const READERS: Partial<Record<Language, (source: Scan) => Block[]>> = {
  script: scriptBlocks,
  python: pythonBlocks,
  java: javaBlocks,
  go: goBlocks,
  rust: rustBlocks,
};

/**
 * The tests that a file declares. Reports say what ran; this says where a test lives, whether its text changed,
 * and what the base had. It needs no parser, since it only finds names and matches brackets.
 */
export function declaredTests(path: string, text: string): Declaration[] {
  const language = languageOf(path);
  const read = language && READERS[language];
  return read ? nest(path, read(scan(text, language))) : [];
}

const ASSERTION =
  /assert|expect|verif|should|check|require|ensure|must|fail|error|fatal|throw|raise|panic|unwrap|snapshot|output:|\b(find|get)(All)?By|\bwaitFor/i;
/** An assertion on literals alone. */
export const TAUTOLOGY =
  /\b(?:assert\.(?:ok|(?:strictE|e)qual)\((?:[\d\s,.+*/-]|true)+\)|expect\((?:\d+|true)\)\.to(?:Be|Equal)\((?:\d+|true)\))/g;
const HANDS_ON_ITS_HANDLE = /[(,]\s*t\s*[,)](?!\s*(=>|\{))|\bt\.(is|true|false|ok|not|deepEqual|equal|same|like)\b/;

export const soundsLikeAssertion = (name: string): boolean => ASSERTION.test(name);

/** Whether the source of a test shows no way for an expectation to fail. */
export function assertsNothing({ file, body }: Declaration): boolean {
  const { shape } = scan(body, languageOf(file) ?? 'other');
  const statements = shape.replace(/^\([^)]*\)\s*throws\s[\w\s,.]+/, '').replace(TAUTOLOGY, '');
  return !ASSERTION.test(statements) && !HANDS_ON_ITS_HANDLE.test(statements);
}
