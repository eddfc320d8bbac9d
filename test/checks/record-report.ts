// Records what a real runner writes for its sample project, with the command that Surety detects.
//   npx tsx test/checks/record-report.ts <sample> <fixture name> [node_modules folder] [another command]
// The runner comes from the PATH, or from that folder.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { detectedConfig } from '../../src/checks/detect/detect-project.ts';
import { runCheck } from '../../src/checks/run-check.ts';
import { openRepository } from '../../src/git/repository.ts';
import { createProject, enterEnvironment, PACKAGE_ROOT } from '../support/project.ts';
import { SAMPLES } from './samples.ts';

const [sample, fixture, modules, command] = process.argv.slice(2);
const project = createProject({ ...SAMPLES[sample], '.gitignore': 'node_modules' });
if (modules) symlinkSync(modules, join(project.root, 'node_modules'));
Object.assign(project.env, {
  PATH: process.env.PATH,
  RUSTUP_HOME: join(homedir(), '.rustup'),
  GOPROXY: 'off',
  GRADLE_USER_HOME: join(project.home, '.gradle'),
});
enterEnvironment(project);

const repo = await openRepository(project.root);
const config = detectedConfig(project.root);
const [[name, check]] = Object.entries(config.checks);
if (command) check.run = command;
const run = await runCheck(repo, config, { name, check, commit: project.git('rev-parse', 'HEAD'), keepGoing: true });
console.log(check.run, run.report?.problem ? run : run.report?.tests.length);

const checkout = join(repo.stateDir, 'checkouts/1/tree/repo');
const target = join(PACKAGE_ROOT, 'test/checks/fixtures', fixture);
rmSync(target, { recursive: true, force: true });
mkdirSync(target, { recursive: true });
for (const path of globSync(check.report ?? '', { cwd: checkout })) {
  const text = readFileSync(join(checkout, path), 'utf8')
    .replaceAll(checkout, '/checkout')
    .replaceAll(modules || '/checkout/node_modules', '/checkout/node_modules')
    .replace(/(\.\.\/)+[\w-]+\/node_modules/g, 'node_modules')
    .replaceAll(`hostname="${hostname()}"`, 'hostname="localhost"')
    .replace(/<properties>.*?<\/properties>/gs, '<properties/>');
  writeFileSync(join(target, basename(path).replace(/^junit/, 'report')), text);
}
project.remove();
