import { Command } from 'commander';

/** A command that can answer in JSON. Its action imports what it needs, so that the others do not load it. */
export const command = (name: string, description: string): Command =>
  new Command(name).description(description).option('--json', 'print one JSON object on stdout');

/** For an option that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface Json {
  json?: boolean;
}
