import type { AuditEntry } from '../../core/coverage/audit.ts';
import type { ReviewItem } from '../../core/cycle/feature-report.ts';
import type { Plan, TraceEntry } from '../../core/plan/plan.ts';
import { citationOf } from '../../core/spec/citation.ts';
import type { Obligation } from '../../core/spec/manifest.ts';
import { placeOf } from '../../report/text/layout.ts';
import { isDoubted } from '../../report/verdicts.ts';
import { specText } from '../feature-files.ts';
import { checksFor } from '../judge.ts';
import { fenced, promptText } from '../prompt-files.ts';
import type { Brief } from './brief.ts';

const section = (heading: string, body: string | false | null | undefined) =>
  body ? `## ${heading}\n\n${body}` : null;

/** A stage's instructions, then its material. What a spec, a test or another agent wrote is always fenced. */
export function promptFor(brief: Brief): string {
  const { stage, inputs, plan, findings, answers } = brief;
  const reviews = stage === 'review' || stage === 'rereview';
  const startsFromSpec = stage === 'issue_review' || (stage === 'plan' && !plan);
  const approach = inputs.approach.map(({ path, text }) => `${path}\n\n${fenced(text, 'markdown')}`).join('\n\n');
  const dialogue = answers.map(
    ({ questions, answer }) => `${questions.map((each) => `Q: ${each}`).join('\n')}\nA: ${answer}`,
  );
  const parts = [
    instructions(brief),
    reviews && brief.securityRequired && promptText('security'),
    section('Spec', startsFromSpec && fenced(specText(inputs), 'markdown')),
    section("The author's approved approach, to be followed", startsFromSpec && approach),
    section('Plan', planText(brief)),
    section('Obligations', brief.obligations.length > 0 && fenced(obligationList(brief))),
    section('Scenarios that no test cites yet', !reviews && stage !== 'plan' && uncitedScenarios(brief)),
    section('Findings', findings.length > 0 && fenced(findings.map(findingText).join('\n\n'))),
    section('Answers from a person', dialogue.length > 0 && fenced(dialogue.join('\n\n'))),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function instructions({ stage, inputs, plan, obligations }: Brief): string {
  const checks = Object.entries(checksFor(inputs.config, 'full'));
  const example = obligations[0] ?? inputs.manifest.obligations[0];
  const citation = example ? citationOf(inputs.feature_id, example) : '';
  const values = {
    feature_id: inputs.feature_id,
    plan_version: String((plan?.plan_version ?? 0) + 1),
    checks: checks.map(([name]) => `\`${name}\``).join(', '),
    commands: checks.map(([, { run }]) => `\`${run}\``).join(', '),
    citation,
    citation_in_code: citation.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_'),
  };
  return promptText(stage, { ...values, building: promptText('building', values) });
}

/** The planner revises the whole document. Other stages need only its outline. */
function planText({ stage, plan, slice }: Brief): string | null {
  if (!plan || stage === 'rereview') return null;
  return stage === 'plan' ? fenced(JSON.stringify(plan), 'json') : fenced(outline(plan, slice));
}

function outline(plan: Plan, slice: number | null): string {
  const lists = {
    Create: plan.files.create,
    Modify: plan.files.modify,
    Delete: plan.files.delete,
    'May also change': plan.allowed_areas,
    'Must not change': plan.forbidden_areas,
  };
  return [
    plan.summary,
    ...(slice === null ? [] : [`This is slice ${slice + 1} of ${plan.slices?.length}. ${plan.slices?.[slice]?.title}`]),
    ...Object.entries(lists).flatMap(([name, paths]) => (paths?.length ? `${name}: ${paths.join(', ')}` : [])),
    ...(plan.acceptance_criteria ?? []).map((criterion) => `- ${criterion}`),
  ].join('\n');
}

function obligationList({ stage, inputs, plan, audit, obligations }: Brief): string {
  const traces = new Map(stage === 'plan' ? [] : plan?.plan_trace?.map((entry) => [entry.obligation_id, entry]));
  const entries = new Map(audit?.entries.map((entry) => [entry.obligation_id, entry]));
  return obligations
    .map((each) =>
      obligationText(inputs.feature_id, each, traces.get(each.obligation_id), entries.get(each.obligation_id)),
    )
    .join('\n\n');
}

function obligationText(featureId: string, obligation: Obligation, trace?: TraceEntry, entry?: AuditEntry): string {
  const kind = trace?.kind ?? entry?.kind ?? obligation.kind ?? 'change';
  const details = [
    obligation.notes,
    ...(obligation.scenarios ?? []).map(({ title, text }) => `Scenario "${title}": ${text}`),
    `Cite as: ${citationOf(featureId, obligation)}`,
    kind !== 'change' && `Kind: ${kind}`,
    trace && `Planned: ${[...trace.planned_paths, ...(trace.planned_test_paths ?? [])].join(', ')}. ${trace.notes}`,
    ...(entry?.tests ?? []).slice(0, 20).map(({ name, file }) => `Test: ${name} (${file ?? 'no file'})`),
    entry?.gap && `${entry.gap}: ${entry.reason} ${entry.next_step}`,
    entry && isDoubted(entry) && `Not proven: ${entry.reason}`,
  ];
  const lines = details.flatMap((detail) => (detail ? detail.split('\n') : [])).map((line) => `  ${line}`);
  return [`${obligation.obligation_id}  ${obligation.title}`, ...lines].join('\n');
}

function uncitedScenarios({ inputs, audit }: Brief): string | false {
  const lines = (audit?.entries ?? [])
    .filter(({ tests }) => tests.length > 0)
    .flatMap((entry) => entry.uncited_scenarios.map((title) => `${citationOf(inputs.feature_id, entry)} ${title}`));
  return lines.length > 0 && fenced(lines.join('\n'));
}

function findingText(finding: Brief['findings'][number]): string {
  const heading = 'title' in finding ? reviewHeading(finding) : `${finding.message} ${finding.next_step ?? ''}`;
  return [`${heading.trim()}  ${placeOf(finding)}`.trim(), finding.detail].filter(Boolean).join('\n');
}

function reviewHeading({ id, severity, blocks_approval, survivals, title }: ReviewItem): string {
  const standing = [severity, blocks_approval && 'blocks', survivals > 0 && 'survived a fix'];
  return `${id} (${standing.filter(Boolean).join(', ')}) ${title}`;
}
