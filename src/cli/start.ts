#!/usr/bin/env node
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

// The `surety` program. It runs a bundle from V8's compiled code, since compiling would be most of a short command.
// Another version of Node ignores that code, and compiles the bundle as usual.

const folder = `${__dirname}/bundles`;
const command = process.argv[2]?.replace(/^(--help|-h)$/, 'help');
const bundle = readdirSync(folder).includes(`${command}.js`) ? command : 'all';

// The build writes this file from this script.
export const codeFile = `${folder}/${bundle}.v8`;
export const script = new Script(readFileSync(`${folder}/${bundle}.js`, 'latin1'), {
  filename: `${bundle}.js`,
  cachedData: readFileSync(codeFile),
});
script.runInThisContext()(require, pathToFileURL(__filename).href);
