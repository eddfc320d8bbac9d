import type { Attribute } from '../../core/proof/citations/attribute.ts';
import type { Test } from '../../core/proof/locate.ts';
import type { TestTree } from '../../core/proof/sources/find-declaration.ts';
import type { Sources } from '../../core/proof/sources/sources.ts';
import type { HeadRun } from './head.ts';
import type { EvidenceRequest } from './request.ts';
import type { Runner } from './runner.ts';

export interface LocatedRun extends HeadRun {
  tests: Test[];
}

/** What is known once the checks have run at head. */
export interface Context {
  request: EvidenceRequest;
  runner: Runner;
  sources: Sources;
  attribute: Attribute;
  heads: LocatedRun[];
}

export const headTree = ({ texts, declaredAtHead }: Sources): TestTree => ({ texts, declaredIn: declaredAtHead });

export function baseTree({ texts, changed, declaredOnBase }: Sources): TestTree {
  const before = new Map(texts);
  for (const { path, before: text } of changed.values()) {
    if (text === null) before.delete(path);
    else before.set(path, text);
  }
  return { texts: before, declaredIn: (path) => (before.has(path) ? declaredOnBase(path) : []) };
}

/** The files of these tests, or null when one of them has none. */
export function filesOf(tests: Pick<Test, 'file'>[]): string[] | null {
  const files = tests.map(({ file }) => file);
  return files.every((file) => file !== null) ? files : null;
}
