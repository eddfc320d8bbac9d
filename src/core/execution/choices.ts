import * as z from 'zod';

// The closed sets that the config, the command line and the execution plan share.

export const ProfileName = z.enum(['prototype', 'standard', 'full', 'hotfix', 'custom']);
export type ProfileName = z.infer<typeof ProfileName>;

export const Objective = z.enum(['local_change', 'verified_change', 'merge_ready']);
export type Objective = z.infer<typeof Objective>;

export const StagePolicy = z.enum(['disabled', 'auto', 'enabled', 'required']);
export type StagePolicy = z.infer<typeof StagePolicy>;

export const CiTiming = z.enum(['strict', 'parallel']);

export const CheckLevel = z.enum(['static', 'test', 'boundary']);
