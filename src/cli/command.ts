import { Command } from 'commander';

/** A command that can answer in JSON. Its action imports what it needs, so that the others do not load it. */
export const command = (name: string, description: string): Command =>
  new Command(name).description(description).option('--json', 'print one JSON object on stdout');

/** For an option that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const SPEC_ARGUMENT = ['<spec>', "a spec, or a feature's folder"] as const;

export const BASE_OPTION = [
  '--base <ref>',
  'the branch that the change will be merged into (default: the default branch)',
] as const;

export const ONLY_OPTION = ['--only <ids>', "this delivery's scope, such as FR-001..FR-004,FR-009", collect] as const;

export interface Json {
  json?: boolean;
}
