import { expect, test } from 'vitest';
import {
  AGENT_STAGES,
  COMPLETES,
  controlEntry,
  ROLE_CONTRACTS,
  SKILL_FOR_ROLE,
  STAGE_IDS,
  stageEntry,
} from '../../src/core/execution/catalog.ts';
import { refusal } from './support.ts';

test.each(['implemnt', 'ci_gate', 'constructor'])('P1 %s is no stage (surety EXE-01)', (id) => {
  expect(refusal(() => stageEntry(id)).message).toBe(`Unknown stage "${id}".`);
});

test.each(['ci', 'review', '__proto__'])('P1 %s is no runtime control (surety EXE-01)', (id) => {
  expect(refusal(() => controlEntry(id)).message).toBe(`Unknown control "${id}".`);
});

test('the role views keep five roles (surety EXE-02)', () => {
  for (const view of [ROLE_CONTRACTS, SKILL_FOR_ROLE, COMPLETES]) {
    expect(Object.keys(view)).toEqual(['issue_review', 'implement', 'review', 'resolve', 'rereview']);
  }
  expect(ROLE_CONTRACTS.review).toEqual({ workspace: 'read_only', publishes: ['comment'] });
  expect(COMPLETES.resolve).toEqual(['RESOLVED', 'PARTIALLY_RESOLVED']);
});

test('the stages that have completion statuses are the agent stages, each once', () => {
  expect(STAGE_IDS.filter((id) => stageEntry(id).completes.length > 0)).toEqual(AGENT_STAGES);
});
