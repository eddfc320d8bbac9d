import { readdirSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Config } from '../../core/config/config.ts';
import type { Repository } from '../../git/repository.ts';
import type { Execution, Place, Watch } from '../execute.ts';
import { copyInto, realPath, remove } from '../paths.ts';
import { borrowDependencies, borrowFromAbove } from './borrow.ts';
import { borrowsDependencies, digestOfCopies, filesToCopy, secretsIn } from './copy.ts';
import { editableFolders } from './editable-installs.ts';
import { ensureSetup, forgetSetup, installedFolders } from './setup.ts';
import type { Slot } from './slot.ts';
import { type Listing, type Overlay, putTree, type Tree } from './tree.ts';

export interface Checkout extends Place {
  listing: Listing;
  /** What a command needs in order to use this tree's code with the user's dependencies. */
  env: NodeJS.ProcessEnv;
  failedSetup: Execution | null;
}

/** Puts the slot's checkout at a commit, with nothing of any earlier run in it, and ready to run a check. */
export async function prepareCheckout(
  repo: Repository,
  config: Config,
  slot: Slot,
  { commit, overlay, ...watch }: { commit: string; overlay?: Overlay } & Watch,
): Promise<Checkout> {
  // Some tools name things after the project's folder.
  const dir = join(slot.folder, 'tree', basename(repo.root));
  const tree = { repo, dir, index: join(slot.folder, 'index') };
  if (!config.setup) forgetSetup(slot);
  const listing = await putOrRebuild(slot, tree, commit, overlay, installedFolders(slot));

  const copies = filesToCopy(repo.root, config.copy, listing);
  for (const { path, source } of copies) copyInto(dir, path, source);
  const checkout: Checkout = {
    repo,
    config,
    slot,
    dir,
    listing,
    copiedSecrets: secretsIn(copies),
    env: {},
    failedSetup: null,
  };
  const editable = editableFolders(repo.root, dir, listing);
  if (editable.length > 0) checkout.env.PYTHONPATH = editable.join(delimiter);

  borrowFromAbove(repo.root, dir, Boolean(config.setup));
  if (borrowsDependencies(config)) {
    borrowDependencies(repo.root, dir, listing);
    // These would reinstall the project into the user's own environment.
    Object.assign(checkout.env, { UV_NO_SYNC: '1', pnpm_config_verify_deps_before_run: 'false' });
  }
  if (config.setup) checkout.failedSetup = await ensureSetup(checkout, config.setup, digestOfCopies(copies), watch);
  return checkout;
}

/** Whatever a crash or a check did to the slot, an empty one works. */
async function putOrRebuild(slot: Slot, tree: Tree, commit: string, overlay: Overlay | undefined, keep: string[]) {
  const isSound = realPath(tree.dir) === tree.dir;
  const listing = isSound && (await putTree(tree, commit, overlay, keep).catch(() => null));
  if (listing) return listing;
  forgetSetup(slot);
  for (const name of readdirSync(slot.folder)) remove(join(slot.folder, name));
  return putTree(tree, commit, overlay);
}
