import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { createProject, type Files, PACKAGE_ROOT, type ProjectOptions } from './project.ts';

export const SPEC = 'specs/pricing/spec.md';

export const NODE_TEST = {
  run: 'node --test --test-reporter=junit --test-reporter-destination=junit.xml',
  report: 'junit.xml',
};

export const requirementId = (number: number) => `FR-${String(number).padStart(3, '0')}`;

/** A Spec Kit spec whose requirement FR-00n asks for a function that returns n. */
export function specOf(requirements: number, name = 'pricing'): string {
  const items = Array.from({ length: requirements }, (_, index) => index + 1).map(
    (n) => `- **${requirementId(n)}**: The ${name} module MUST return ${n} from \`f${n}\`.`,
  );
  return `# Feature Specification: ${name}\n\n## Requirements\n\n### Functional Requirements\n\n${items.join('\n')}\n`;
}

export interface ScenarioOptions extends ProjectOptions {
  /** Runs in the agent's own process, so it can use nothing from the test but `data`. See agent-kit.cjs. */
  agent?: (kit: any) => unknown;
  data?: unknown;
  config?: Record<string, unknown>;
  policy?: Record<string, unknown>;
  files?: Files;
}

export type Scenario = ReturnType<typeof createScenario>;

/** A repository with a spec of two requirements, node:test, an enforcing config and a scripted agent. */
export function createScenario(options: ScenarioOptions = {}) {
  const project = createProject({ '.gitignore': 'junit.xml\n', [SPEC]: specOf(2), ...options.files }, options);
  const [agentFile, callsFile] = [join(project.top, 'agent.cjs'), join(project.top, 'calls.jsonl')];

  function script(agent: ScenarioOptions['agent'] = () => {}, data: unknown = options.data) {
    const kit = JSON.stringify(join(PACKAGE_ROOT, 'test/support/agent-kit.cjs'));
    writeFileSync(agentFile, `require(${kit})(${agent}, ${JSON.stringify(data)}, ${JSON.stringify(callsFile)});\n`);
  }

  const agent = { executor: 'command', run: `node '${agentFile}'` };
  function configure(config = options.config, policy = options.policy): Files {
    const traceability = {
      mode: 'enforce',
      auto_promote: true,
      block_on_verification_missing: true,
      evidence: 'tests',
      ...policy,
    };
    return {
      'surety.yaml': stringify({
        agent,
        checks: { test: NODE_TEST },
        planning: { spec_traceability: traceability },
        ...config,
      }),
    };
  }

  /** Each call's context, with its prompt, process id and folder. */
  const calls = (): any[] =>
    (existsSync(callsFile) ? readFileSync(callsFile, 'utf8').split('\n').slice(0, -1) : []).map((line) =>
      JSON.parse(line),
    );

  /** The exit status, with the first feature's summary. */
  async function feature(...args: string[]) {
    const { status, data, error } = await project.json(...args);
    if (!data) throw new Error(`surety ${args.join(' ')}: ${error.message}`);
    return { status, error, ...data.features[0] };
  }

  script(options.agent);
  project.commit(configure(), 'Configure Surety');
  return {
    ...project,
    agent,
    script,
    configure,
    calls,
    feature,
    stages: () => calls().map(({ stage }) => stage),
    lastAudit: (id = 'pricing') => JSON.parse(project.read(`.surety/features/${id}/coverage-audit.json`)),
  };
}

export async function until(condition: () => unknown, what = String(condition)): Promise<void> {
  for (const deadline = Date.now() + 120_000; !(await condition()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
  }
}
