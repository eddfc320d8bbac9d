import { SuretyError } from '../errors.ts';
import type { AgentStage } from '../execution/catalog.ts';
import { type Agent, CONFIG_FILE, type Config, type Role } from './config.ts';

/** A stage with no role of its own is done by whoever does the stage that it follows up. */
const FOLLOWS: Partial<Record<AgentStage, AgentStage>> = { qa: 'implement', resolve: 'implement', rereview: 'review' };

export const roleFor = ({ roles, agent }: Config, stage: AgentStage): Role | undefined =>
  roles[stage] ?? roles[FOLLOWS[stage] ?? stage] ?? agent;

/** The stage's agent, then its fallback if it has one. */
export function agentsFor(config: Config, stage: AgentStage): [Agent, ...Agent[]] {
  const role = roleFor(config, stage);
  if (!role) {
    throw new SuretyError('AGENT_MISSING', 'There is no agent to do the work.', {
      next: `Install Claude Code or Codex, and name it in ${CONFIG_FILE}, as in \`agent: claude\`. \`surety audit\` needs no agent.`,
    });
  }
  const { fallback, ...agent } = role;
  return fallback ? [agent, fallback] : [agent];
}
