#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

// The `surety` program. It runs the bundle from V8's compiled code, since compiling would be most of a short command.
// Another version of Node ignores that code, and compiles the bundle as usual.
const bundle = `${__dirname}/commands.bundle`;
const script = new Script(readFileSync(bundle, 'latin1'), {
  filename: bundle,
  cachedData: readFileSync(`${bundle}.v8`),
});
script.runInThisContext()(require, pathToFileURL(__filename).href);
