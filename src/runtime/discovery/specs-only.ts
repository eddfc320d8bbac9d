import type { Change } from '../../core/change.ts';
import { MARKDOWN } from '../../core/file-names.ts';
import { homeOf, isLoneSpec } from './catalog.ts';

const ATTACHMENT = /\.(png|jpe?g|gif|svg|pdf)$|\/contracts\/[^/]+\.(ya?ml|json)$|\/\.(openspec\.yaml|config\.kiro)$/i;
/** Sign-offs, and what spec tools rewrite as they plan. */
const COMES_WITH_A_SPEC = /\.surety\.yaml$|^(AGENTS|CLAUDE|GEMINI)\.md$|^\.specify\/feature\.json$/;

/** Some spec changed, and nothing else did but what comes with one. `known` are specs wherever they lie. */
export function touchesOnlySpecs(changes: Change[], known: string[] = []): boolean {
  const moved = changes.flatMap(({ path, renamedFrom }) => (known.includes(path) && renamedFrom) || []);
  const isSpec = (path: string) =>
    MARKDOWN.test(path) && (known.includes(path) || moved.includes(path) || isLoneSpec(path) || homeOf(path) !== null);
  const mayChange = (path: string) =>
    isSpec(path) || COMES_WITH_A_SPEC.test(path) || (ATTACHMENT.test(path) && homeOf(path) !== null);
  return changes.some(({ path }) => isSpec(path)) && changes.every(({ path }) => mayChange(path));
}
