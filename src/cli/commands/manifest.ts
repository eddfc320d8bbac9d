import { command, type Json, SPEC_ARGUMENT } from '../command.ts';
import { printAnswer } from '../output.ts';

export const manifestCommand = command('manifest', "show a spec's obligations")
  .argument(...SPEC_ARGUMENT)
  .option('--accept', 'promote them all, as a person, so that they can be enforced')
  .option('--inventory', 'print them as an Obligation Inventory, to edit and paste into the spec')
  .action(async (spec: string, { json, accept, inventory }: Json & { accept?: boolean; inventory?: boolean }) => {
    const { manifest } = await import('../../runtime/operations/manifest.ts');
    const result = await manifest({ spec, accept });
    const textOf = inventory
      ? (await import('../../core/spec/render-inventory.ts')).renderInventory
      : (await import('../../report/text/manifest.ts')).manifestText;
    printAnswer(result, json, textOf);
  });
