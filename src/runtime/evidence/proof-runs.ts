import { blindSpots } from '../../core/proof/blind-spots.ts';
import { faultOf } from '../../core/proof/check-outcome.ts';
import { earlierFinder } from '../../core/proof/citations/attribute.ts';
import { noFunctions } from '../../core/proof/function-names.ts';
import {
  type ChangeShape,
  type Judgement,
  judgeTest,
  type ProofRun,
  type Sightings,
} from '../../core/proof/judge-test.ts';
import type { Test } from '../../core/proof/locate.ts';
import { absenceOf, sightingOf } from '../../core/proof/sighting.ts';
import { productFiles } from '../../core/proof/sources/roles.ts';
import type { ChangedFile } from '../../core/proof/sources/sources.ts';
import { withoutSiblings } from '../../core/proof/sources/subtests.ts';
import { hollowTree, type Overlay, productOf, withoutTree } from '../../core/proof/trees.ts';
import { hasAdapter } from '../../hollow/has-adapter.ts';
import type { Hollowing } from '../../hollow/hollow.ts';
import { type Context, filesOf, headTree } from './context.ts';
import { runTrial } from './trial.ts';

export interface ProofRuns {
  sightings: Map<Test, Sightings>;
  judge(test: Test): Judgement;
}

/**
 * Makes the without, hollow and twist runs, each only for what the earlier ones left open.
 * A question is a list of tests, and is settled when one of them is proven. `reproducing` need only the first run.
 */
export async function makeProofRuns(context: Context, questions: Test[][], reproducing: Test[]): Promise<ProofRuns> {
  const { request, sources } = context;
  const product = productOf([...sources.changed.values()]);
  const sightings = new Map<Test, Sightings>();
  const earlierOf = earlierFinder(sources);
  const opaque = product.find(({ role, path, touched }) => touched && role === 'code' && !hasAdapter(path));
  let shape: ChangeShape = {
    changesProduct: product.some(({ touched }) => touched),
    onlyValues: false,
    canHollow: false,
    canTwist: false,
    opaqueFile: opaque?.path ?? null,
    isInline: ({ file, declaration }) =>
      sources.changed.get(file ?? '')?.role === 'code' &&
      !(declaration && earlierOf(declaration)?.body === declaration.body),
    isOldRefusal(message) {
      const opening = /^\S+: (.{4,12})/.exec(message)?.[1];
      return (
        opening !== undefined &&
        product.some(({ before }) => [`'`, '"', '`'].some((quote) => before?.includes(quote + opening)))
      );
    },
    blindSpot: () => null,
    functions: noFunctions(),
  };
  const judge = (test: Test) => {
    const declaration = test.declaration && withoutSiblings(test.declaration, test.name);
    return judgeTest({ ...test, declaration }, sightings.get(test) ?? {}, shape);
  };
  const provable = (asked: Test[][]) =>
    asked.flat().filter((test) => !shape.isInline(test) && sightings.get(test)?.without?.outcome !== 'passed');
  const open = () => provable(questions.filter((tests) => !tests.some((test) => judge(test).proof === 'proven')));
  const look = (run: ProofRun, overlay: Overlay, tests: Test[], standIns = new Set<string>()) =>
    observe(context, { run, overlay, tests, standIns }, sightings);

  if (!shape.changesProduct) return { sightings, judge };
  // Nothing is proven before the change has been hollowed, so no test is judged until then.
  await look('without', withoutTree(product, request.base), [...provable(questions), ...reproducing]);
  if (provable(questions).length === 0) return { sightings, judge };

  const { hollow, twist, behaviourChanged, unhollowed, functions } = await hollowed(product);
  shape = {
    ...shape,
    onlyValues: !behaviourChanged && !opaque,
    canHollow: hollow.size > 0,
    canTwist: [...twist].some(([path, text]) => hollow.get(path) !== text),
    blindSpot: blindSpots(product, unhollowed, hasAdapter, sources),
    functions,
  };
  if (shape.canHollow) await look('hollow', hollowTree(product, request.base, hollow), open(), functions.added);
  if (shape.canTwist) await look('twist', new Map(twist), open(), functions.added);
  return { sightings, judge };
}

async function hollowed(product: ChangedFile[]): Promise<Hollowing> {
  const code = product.filter(({ role, path }) => role === 'code' && hasAdapter(path));
  if (code.length === 0)
    return {
      hollow: new Map(),
      twist: new Map(),
      behaviourChanged: false,
      unhollowed: [],
      functions: noFunctions(),
    };
  const { hollowChange } = await import('../../hollow/hollow.ts');
  return hollowChange(code);
}

interface Look {
  run: ProofRun;
  overlay: Overlay;
  tests: Test[];
  /** The functions that return a stand-in. */
  standIns: ReadonlySet<string>;
}

async function observe(context: Context, { run, overlay, tests, standIns }: Look, sightings: Map<Test, Sightings>) {
  const { runner, sources, heads } = context;
  const isProductFile = productFiles(sources.changed);
  for (const head of heads) {
    const own = tests.filter(({ check }) => check === head.name);
    if (own.length === 0) continue;
    // A test that is not seen without the change did not pass there, and that is all that matters.
    const sought = run === 'without' ? [] : [...new Set(own.flatMap(({ declaration }) => declaration ?? []))];
    const trial = await runTrial(runner, head, { run, overlay, tree: headTree(sources), files: filesOf(own), sought });
    const byKey = new Map(trial.tests.map((test) => [test.key, test]));
    const asked = new Set(own);
    for (const test of head.tests) {
      const seen = byKey.get(test.key);
      if (!seen && !asked.has(test)) continue;
      const sighting =
        seen && !faultOf(trial.result)
          ? sightingOf(seen, sources.texts.get(seen.file ?? '') ?? '', isProductFile, standIns)
          : absenceOf(test, trial.result, trial.tests);
      sightings.set(test, { ...sightings.get(test), [run]: sighting });
    }
  }
}
