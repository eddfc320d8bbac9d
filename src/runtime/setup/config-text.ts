import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type DetectedProject, evidenceFor } from '../../checks/detect/detect-project.ts';
import { ensureSuretyFolder } from '../../store/feature-folder.ts';
import { writeIfChanged } from '../../store/files.ts';
import { packageRoot } from '../package-root.ts';

/** A copy in the project, so that the committed comment holds neither a URL nor a path of this machine. */
const SCHEMA = '.surety/config.schema.json';

export function writeConfigSchema(root: string): void {
  ensureSuretyFolder(root);
  writeIfChanged(join(root, SCHEMA), readFileSync(join(packageRoot(), 'schemas/config.schema.json'), 'utf8'));
}

const EVIDENCE = {
  proof: 'a test must cite the requirement, pass, and fail without the change',
  paths: 'the planned files must change; `proof` needs a check with a `report`',
};

const yamlOf = (value: object) => stringify(value, { lineWidth: 0 }).trimEnd();

/** The surety.yaml that `init` writes. */
export function configText(agent: string | null, { setup, checks }: Pick<DetectedProject, 'setup' | 'checks'>): string {
  const evidence = evidenceFor(checks);
  const hasChecks = Object.keys(checks).length > 0;
  return `# yaml-language-server: $schema=${SCHEMA}

# Who plans, builds and reviews: claude, codex, orca, or { executor: command, run: "node agent.js" }
${agent ? `agent: ${agent}` : '# agent: claude'}

# Checks run in a clean checkout. \`setup\` prepares it, and \`copy\` brings in ignored files.
${setup ? yamlOf({ setup }) : '# setup: make deps'}
# copy: [.env]

# \`report\` is the file of results that \`run\` writes. \`focus\` runs only some test files.
${hasChecks ? yamlOf({ checks }) : '# checks:\n#   test: { run: make test, report: junit.xml }'}

planning:
  spec_traceability:
    mode: enforce # gaps block; report_only just lists them
    evidence: ${evidence} # ${EVIDENCE[evidence]}
    auto_promote: true # a spec's clear requirements count without \`surety manifest --accept\`
    block_on_verification_missing: true # built but untested is a gap
`;
}
