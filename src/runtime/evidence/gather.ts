import { unique } from '../../core/collections.ts';
import { Check } from '../../core/config/config.ts';
import { faultOf, isPass } from '../../core/proof/check-outcome.ts';
import { attributor, counts } from '../../core/proof/citations/attribute.ts';
import type { Evidence } from '../../core/proof/evidence.ts';
import { locateTests } from '../../core/proof/locate.ts';
import { languageOf } from '../../core/proof/sources/language.ts';
import { oldTestsPlan, productOf, withoutTree } from '../../core/proof/trees.ts';
import { headTree } from './context.ts';
import { type FilesOf, type HeadRun, runAtHead } from './head.ts';
import { judgeChecks } from './judge-checks.ts';
import { readSources } from './read-sources.ts';
import type { EvidenceRequest } from './request.ts';
import { createRunner, type NamedCheck, type Runner } from './runner.ts';
import { weigh } from './weigh.ts';

/** Runs the checks on a change, and as many proof runs as its level of evidence asks for. */
export async function gatherEvidence(request: EvidenceRequest): Promise<Evidence> {
  const runner = createRunner(request);
  const checks = checksOf(request);
  const suites = checks.filter(({ check }) => check.report);
  let early: ReturnType<typeof readSources> | undefined;
  const readEarly = () => (early ??= readSources(request, new Set()));
  const filesOf: FilesOf = async (tests, focus) =>
    locateTests('', tests, headTree((await readEarly()).sources), focus).map(({ file }) => file);

  const runs: HeadRun[] = [];
  for (const each of checks) {
    // With several suites, only a run of each would tell which files are whose.
    const narrows = request.focused && each.check.focus && suites.length === 1 && each.check.report;
    runs.push(
      await runAtHead(runner, each, narrows ? filesThatMatter(request, await readEarly()) : undefined, filesOf),
    );
  }
  if (suites.length === 0) return withoutReports(request, runner, runs);

  const reported = new Set(runs.flatMap(({ result }) => result.report?.tests.flatMap(({ file }) => file ?? []) ?? []));
  const { sources, features } = await (reported.size === 0 ? readEarly() : readSources(request, reported));
  const heads = runs.map((run) => ({
    ...run,
    tests: locateTests(run.name, run.result.report?.tests ?? [], headTree(sources), run.focus),
  }));
  const attribute = attributor(request.subjects, features, sources);
  return weigh({ request, runner, sources, attribute, heads });
}

function checksOf({ config, proposedChecks, focused }: EvidenceRequest): NamedCheck[] {
  const configured = Object.entries(config.checks).map(([name, check]) => ({ name, check }));
  const proposed = proposedChecks.map(({ name, argv }) => ({
    name,
    argv,
    check: Check.parse({ run: argv.join(' ') }),
  }));
  return [...configured, ...proposed].filter(({ check }) => !focused || check.modes.includes('fast'));
}

/** The test files that the change touches or that cite its obligations; undefined when all must run. */
function filesThatMatter(
  request: EvidenceRequest,
  { sources, features }: Awaited<ReturnType<typeof readSources>>,
): string[] | undefined {
  if (oldTestsPlan([...sources.changed.values()], request.base)?.files === null) return undefined;
  const attribute = attributor(request.subjects, features, sources);
  const all = [...sources.texts.keys()].filter((path) => sources.declaredAtHead(path).length > 0);
  const files = all.filter(
    (path) =>
      sources.changed.has(path) || sources.declaredAtHead(path).some((test) => attribute(test, test).some(counts)),
  );
  const suitsOneRunner =
    unique(files.map(languageOf)).length === 1 && files.every((path) => sources.changed.get(path)?.role !== 'code');
  return suitsOneRunner && files.length < all.length ? files : undefined;
}

async function withoutReports(request: EvidenceRequest, runner: Runner, runs: HeadRun[]): Promise<Evidence> {
  const heads = runs.map((run) => ({ ...run, tests: [] }));
  return {
    ...(await judgeChecks({ request, runner, heads }, new Set())),
    proofs: new Map(),
    uncitedTests: [],
    reproduces: request.reproduction ? await failsWithoutChange(request, runner, runs) : null,
    runs: runner.records,
  };
}

/** With no report to name a test, a check that passes must fail without the change. */
async function failsWithoutChange(request: EvidenceRequest, runner: Runner, runs: HeadRun[]): Promise<boolean> {
  const { sources } = await readSources(request, new Set());
  const overlay = withoutTree(productOf([...sources.changed.values()]), request.base);
  for (const { result, ...check } of runs.filter(({ check, result }) => check.level !== 'static' && isPass(result))) {
    const without = await runner.run({ ...check, run: 'without', overlay });
    if (without.exitCode !== 0 && !faultOf(without)) return true;
  }
  return false;
}
