#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

// The `surety` program. It runs the bundle from V8's compiled code, since compiling would be most of a short command.
// Another version of Node ignores that code, and compiles the bundle as usual.

/** These use most of the program. The others load less code, and start sooner. */
const LONG_COMMANDS = ['run', 'resume', 'answer', 'audit', 'merge'];

// The build writes this file from this script.
export const codeFile = `${__dirname}/${LONG_COMMANDS.includes(process.argv[2] ?? '') ? 'long' : 'quick'}.v8`;
export const script = new Script(readFileSync(`${__dirname}/commands.bundle`, 'latin1'), {
  filename: 'commands.bundle',
  cachedData: readFileSync(codeFile),
});
script.runInThisContext()(require, pathToFileURL(__filename).href);
