import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { createProject } from '../../test/support/project.ts';

const AGENT = fileURLToPath(new URL('instant-agent.cjs', import.meta.url));

/** Specs of two requirements each, a shell gate, an instant agent and `evidence: paths`. */
export function instantProject(features: number, gate = 'true\n', agent = `node ${AGENT}`) {
  const specs = Array.from({ length: features }, (_, index) => [
    `specs/f${index + 1}.md`,
    `# Feature ${index + 1}\n\n## Requirements\n\n- \`add\` must add two numbers.\n- \`sub\` must subtract one number from another.\n`,
  ]);
  const config = {
    agent: { executor: 'command', run: agent },
    checks: { test: { run: 'sh gate.sh' } },
    planning: { spec_traceability: { mode: 'enforce', auto_promote: true, evidence: 'paths' } },
  };
  return createProject(
    { ...Object.fromEntries(specs), 'gate.sh': gate, 'surety.yaml': stringify(config) },
    { programs: ['yes', 'head'] },
  );
}

export const noisyAgent = (bytes: number) =>
  `[ "$SURETY_STAGE" != implement ] || yes 'a line of output' | head -c ${bytes}; node ${AGENT}`;
