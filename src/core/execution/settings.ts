import * as z from 'zod';
import { CONFIG_FILE, type ExecutionSettings } from '../config/config.ts';
import { isStageId, STAGE_IDS, type StageId } from './catalog.ts';
import { Objective, ProfileName, StagePolicy } from './choices.ts';
import { objectiveExcludes, objectiveNeeds, PROFILES, profileNeeds } from './profiles.ts';

/** What was typed on the command line, unchecked. */
export const Invocation = z.object({
  profile: z.string().optional(),
  objective: z.string().optional(),
  /** Each is NAME=POLICY. */
  stages: z.array(z.string()).optional(),
  from: z.string().optional(),
  securitySensitive: z.boolean().optional(),
});
export type Invocation = z.infer<typeof Invocation>;

/** Later layers win. `obligation` is no layer of choice: it raises what the objective or a sensitive change needs. */
export const Layer = z.enum(['default', 'profile', 'repository', 'invocation', 'obligation']);
type Layer = z.infer<typeof Layer>;

export const StartStage = z.enum(['implement', 'verify', 'review', 'resolve', 'rereview']);

interface Setting<Value> {
  value: Value;
  source: string;
  layer: Layer;
}

interface StageSetting extends Omit<Setting<StagePolicy>, 'value'> {
  policy: StagePolicy;
  /** Oldest first. */
  overridden: Setting<StagePolicy>[];
}

/** A built plan's `effective_configuration`. */
export type Settings = {
  execution_profile: Setting<ProfileName>;
  objective: Setting<Objective>;
  ci_policy: Setting<'strict' | 'parallel'>;
  stages: Record<StageId, StageSetting>;
  start: { from: z.infer<typeof StartStage> | null };
  signals: { security_sensitive: boolean };
};

const byDefault = <Value>(value: Value): Setting<Value> => ({ value, source: 'default', layer: 'default' });
const inFile = <Value>(value: Value | undefined): Setting<Value> | undefined =>
  value === undefined ? undefined : { value, source: CONFIG_FILE, layer: 'repository' };

/** Layers the settings. A faulty one is listed and passed over, so that one attempt shows every conflict. */
export function resolveSettings(
  file: ExecutionSettings,
  invocation: Invocation,
): { settings: Settings; conflicts: string[] } {
  const conflicts: string[] = [];
  const typed = <Value extends string>(source: string, value: string | undefined, options: readonly Value[]) => {
    if (options.includes(value as Value)) return { value, source, layer: 'invocation' } as Setting<Value>;
    if (value !== undefined) conflicts.push(`${source}: "${value}" is not one of ${options.join(', ')}.`);
    return undefined;
  };

  const profile =
    typed('--profile', invocation.profile, ProfileName.options) ??
    inFile(file.profile) ??
    byDefault('standard' as const);
  const byProfile = <Value>(value: Value): Setting<Value> => ({
    value,
    source: `profile ${profile.value}`,
    layer: 'profile',
  });

  const asked = typed('--objective', invocation.objective, Objective.options);
  if (asked && file.objective && asked.value !== file.objective) {
    conflicts.push(`The objective is ${file.objective} in ${CONFIG_FILE} but ${asked.value} on the command line.`);
  }
  const objective = asked ?? inFile(file.objective) ?? byProfile(PROFILES[profile.value].objective);

  const chosen = new Map<StageId, Setting<StagePolicy>[]>(STAGE_IDS.map((id) => [id, []]));
  const choose = (name: string, place: string, setting: Setting<StagePolicy> | undefined) => {
    const earlier = isStageId(name) ? chosen.get(name) : undefined;
    const rival = earlier?.find(({ layer }) => layer === setting?.layer);
    if (!earlier) conflicts.push(`${place}: ${takesNoPolicy(name)}`);
    else if (setting && !rival) earlier.push(setting);
    else if (rival && rival.value !== setting?.value) {
      conflicts.push(`${place} sets ${name} to both ${rival.value} and ${setting?.value}.`);
    }
  };
  for (const [name, policy] of Object.entries(file.stages))
    choose(name, `${CONFIG_FILE} execution.stages`, inFile(policy));
  for (const entry of invocation.stages ?? []) {
    const [name = '', ...policy] = entry.split('=').map((part) => part.trim());
    if (policy.length === 0) conflicts.push(`--stage: "${entry}" is not NAME=POLICY, as in security=required.`);
    else choose(name, '--stage', typed(`--stage ${name}`, policy.join('='), StagePolicy.options));
  }

  const from = typed('--from', invocation.from, StartStage.options)?.value ?? null;
  const sensitive = invocation.securitySensitive ?? false;
  const demandOn = (id: StageId): string | undefined => {
    if (objectiveNeeds(objective.value, id)) return `objective ${objective.value}`;
    return id === 'security' && sensitive ? '--security-sensitive' : undefined;
  };

  const settle = (id: StageId): StageSetting => {
    const preset = PROFILES[profile.value].stages[id];
    const layers = [byDefault<StagePolicy>('auto'), ...(preset ? [byProfile(preset)] : []), ...(chosen.get(id) ?? [])];
    const setting = layers.pop() as Setting<StagePolicy>;
    const demand = demandOn(id);
    const conflict = stageConflict(id, setting, { profile: profile.value, objective: objective.value, from, demand });
    if (conflict) conflicts.push(conflict);
    if (demand && setting.value !== 'required') {
      return { policy: 'required', source: demand, layer: 'obligation', overridden: [...layers, setting] };
    }
    return { policy: setting.value, source: setting.source, layer: setting.layer, overridden: layers };
  };

  const settings: Settings = {
    execution_profile: profile,
    objective,
    ci_policy: inFile(file.ci) ?? byDefault('strict'),
    stages: Object.fromEntries(STAGE_IDS.map((id) => [id, settle(id)])) as Settings['stages'],
    start: { from },
    signals: { security_sensitive: sensitive },
  };
  return { settings, conflicts };
}

function takesNoPolicy(name: string): string {
  return name === 'ci' || name === 'merge'
    ? `${name} is a control, which the objective sets; it takes no policy.`
    : `"${name}" is not a stage. The stages are ${STAGE_IDS.join(', ')}.`;
}

function stageConflict(
  id: StageId,
  { value: policy, source, layer }: Setting<StagePolicy>,
  run: { profile: ProfileName; objective: Objective; from: StageId | null; demand: string | undefined },
): string | undefined {
  const said = `${id} is ${policy} (${source})`;
  const wantedBy = run.from === id ? `--from ${id}` : run.demand;
  if (policy === 'disabled' && wantedBy) return `${said}, but ${wantedBy} needs it.`;
  if (policy !== 'required' && profileNeeds(run.profile, id)) {
    return `${said}, but profile ${run.profile} requires it. Only profile custom lowers a required stage.`;
  }
  if (!objectiveExcludes(run.objective, id)) return undefined;
  if (wantedBy) return `${wantedBy} needs ${id}, but objective local_change has no review.`;
  const insisted = layer !== 'profile' && (policy === 'enabled' || policy === 'required');
  return insisted ? `${said}, but objective local_change has no review.` : undefined;
}
