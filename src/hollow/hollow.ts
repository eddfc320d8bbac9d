import { groupBy } from '../core/collections.ts';
import type { FunctionNames } from '../core/proof/function-names.ts';
import { type Change, describeChange } from './change.ts';
import { functionsIn } from './functions-in.ts';
import { grammarOf } from './has-adapter.ts';
import type { Tree } from './language.ts';
import { isUnchanged, onlyForwards, restore } from './restore.ts';
import { type FilePlan, rewrite } from './rewrite.ts';
import { isFunction, languageOf, readVersion, type SourceFile } from './source-file.ts';
import { isScaffold, isStub } from './stubs.ts';
import { hasSyntaxError } from './syntax.ts';
import { plansForTwist } from './twist-plans.ts';
import { findUnhollowed, type Unhollowed } from './unhollowed.ts';

/** A file of product code in the diff. Null text means that the file is absent on that side. */
export interface SourceChange {
  path: string;
  before: string | null;
  after: string | null;
  renamedFrom?: string;
}

export interface Hollowing {
  /**
   * Head files rewritten: new functions return a harmless stand-in; changed functions and values are as they were.
   * Either tree may also hold a deleted file that old code needs.
   */
  hollow: Map<string, string>;
  /** Head files rewritten: the values that new functions return are made wrong. */
  twist: Map<string, string>;
  /** False when only values or data changed. */
  behaviourChanged: boolean;
  /** New declarations whose effect stays in the hollow tree, and files that would not parse. */
  unhollowed: Unhollowed[];
  functions: FunctionNames;
}

/** An agent that is writing tests has the same code audited again and again, and parsing it is much of each audit. */
let latest: { input: string; hollowing: Hollowing } | undefined;

/** Files in a language with no adapter are left out. The result may be shared, so it is not to be changed. */
export async function hollowChange(changes: SourceChange[]): Promise<Hollowing> {
  const input = JSON.stringify(changes);
  if (latest?.input !== input) latest = { input, hollowing: await hollowAfresh(changes) };
  return latest.hollowing;
}

async function hollowAfresh(changes: SourceChange[]): Promise<Hollowing> {
  const result: Omit<Hollowing, 'functions'> = {
    hollow: new Map(),
    twist: new Map(),
    behaviourChanged: false,
    unhollowed: [],
  };
  const allPlans: FilePlan[] = [];
  const files = (await Promise.all(changes.map(readFile))).filter((file) => file !== null);
  for (const group of groupBy(files, ({ language }) => language.name).values()) {
    const change = describeChange(group);
    const plans = group.map((file) => planFile(file, change));
    for (const [path, text] of rewriteAll(plans, 'hollow')) result.hollow.set(path, text);
    for (const [path, text] of rewriteAll(plansForTwist(plans, change), 'twist')) result.twist.set(path, text);
    result.behaviourChanged ||= plans.some(changesBehaviour);
    result.unhollowed.push(...findUnhollowed(plans, change));
    allPlans.push(...plans);
  }
  return { ...result, functions: functionsIn(allPlans) };
}

async function readFile({ path, before, after, renamedFrom }: SourceChange): Promise<SourceFile | null> {
  const grammar = grammarOf(path);
  if (!grammar) return null;
  return {
    path,
    oldPath: renamedFrom ?? path,
    isDeleted: after === null,
    language: languageOf(grammar),
    before: await readVersion(grammar, before ?? ''),
    after: await readVersion(grammar, after ?? ''),
  };
}

function planFile(file: SourceFile, change: Change): FilePlan {
  const plan: FilePlan = { file, added: [], restored: [], stubs: [], unreadable: [] };
  for (const declaration of file.after.declarations) {
    const origin = change.origins.get(declaration);
    if (declaration.kind === 'import') continue;
    if (origin && (declaration.kind === 'type' || isUnchanged(declaration, origin.declaration, change))) continue;
    if (hasSyntaxError(declaration.node)) {
      plan.unreadable.push(declaration);
      continue;
    }
    const restoration = origin && !isScaffold(origin.declaration) && restore({ file, declaration }, origin, change);
    if (restoration) plan.restored.push(restoration);
    else if (isStub(declaration)) plan.stubs.push(declaration);
    else if (!origin || !onlyForwards(declaration, origin.declaration, change)) plan.added.push(declaration);
  }
  return plan;
}

function rewriteAll(plans: FilePlan[], tree: Tree): [string, string][] {
  const needs = plans.flatMap(({ restored }) => restored.flatMap((restoration) => restoration.needs));
  const needsOf = groupBy(needs, ({ into }) => into);
  return plans.flatMap((plan) => {
    const text = rewrite(plan, needsOf.get(plan.file) ?? [], tree);
    return text === null ? [] : [[plan.file.path, text]];
  });
}

const changesBehaviour = ({ file, added, restored, stubs, unreadable }: FilePlan) =>
  unreadable.length > 0 ||
  stubs.length > 0 ||
  [...added, ...restored.map(({ declaration }) => declaration)].some(
    (declaration) => isFunction(declaration) || file.language.disable(declaration, 'hollow', file.path).length > 0,
  );
