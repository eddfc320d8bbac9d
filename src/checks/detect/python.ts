import { spawnSync } from 'node:child_process';
import { fileNameOf } from '../../core/file-names.ts';
import { findProgram } from '../../process/find-program.ts';
import { VIRTUAL_ENVIRONMENTS } from '../checkout/borrow.ts';
import type { Ecosystem, Folder, Setup } from './ecosystem.ts';

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const REQUIREMENTS = /^requirements([-_/](dev|tests?))?\.txt$|^(dev|test)[-_]requirements\.txt$/;
const OTHER_MANIFESTS = ['package.json', 'go.mod', 'Cargo.toml', 'pom.xml', 'build.gradle', 'build.gradle.kts'];
const FINDS_PYTEST = 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("pytest"))';

const hasPytest = (python: string) =>
  spawnSync(python, ['-c', FINDS_PYTEST], { cwd: '/', timeout: 10_000 }).status === 0;

/** How to start pytest, and what must be installed first. `python -m` also lets tests import from the project's top. */
function toolsOf(folder: Folder): { pytest: string; setup: Setup | null } {
  const venv = VIRTUAL_ENVIRONMENTS.find((name) => folder.has(`${name}/pyvenv.cfg`));
  const done = venv !== undefined;
  if (folder.has('uv.lock')) return { pytest: 'uv run python -m pytest', setup: { run: 'uv sync --frozen', done } };
  if (folder.has('poetry.lock')) {
    return { pytest: 'poetry run python -m pytest', setup: { run: 'poetry install --no-interaction', done } };
  }
  if (!venv) {
    const python = ['python3', 'python'].find(hasPytest);
    // Nothing installs the project here, and Python does not look in `src` by itself.
    const hasSrc = folder.files.some((file) => /^src\/.*\.py$/.test(file)) && !folder.has('src/__init__.py');
    if (python) return { pytest: `${hasSrc ? 'PYTHONPATH="src:$PYTHONPATH" ' : ''}${python} -m pytest`, setup: null };
    const script = ['pytest', 'pytest-3'].find((name) => findProgram(name));
    if (script) return { pytest: `PYTHONPATH="${hasSrc ? 'src:' : ''}.:$PYTHONPATH" ${script}`, setup: null };
  }
  const home = venv ?? '.venv';
  const isPackage = folder.has('setup.py') || /^\[project\]/m.test(folder.read('pyproject.toml'));
  const extra = /^(dev|tests?) *= *\[/m.exec(folder.read('pyproject.toml'))?.[1];
  const wanted = [
    ...folder.files.filter((file) => REQUIREMENTS.test(file)).map((file) => `-r ${file}`),
    ...(isPackage ? [extra ? `-e '.[${extra}]'` : '-e .'] : []),
  ];
  const run = `python3 -m venv ${home} && ${home}/bin/pip install ${[...wanted, 'pytest'].join(' ')}`;
  return { pytest: `${home}/bin/python -m pytest`, setup: venv && wanted.length === 0 ? null : { run, done } };
}

export const python: Ecosystem = {
  manifest: /^(pyproject\.toml|setup\.(py|cfg)|requirements\.txt|pytest\.ini)$/,
  tests(folder) {
    const isProject = folder.files.some((file) => python.manifest.test(file));
    const holdsProjects = folder.files.some((file) => python.manifest.test(fileNameOf(file)));
    const hasTests = folder.files.some((file) => TEST_FILE.test(file));
    const namesPytest = () =>
      folder.has('pytest.ini') || /pytest/.test(folder.read('pyproject.toml') + folder.read('requirements.txt'));
    if ((holdsProjects && !isProject) || !(hasTests || namesPytest())) return null;
    const { pytest, setup } = toolsOf(folder);
    // With neither a manifest nor pytest at hand, these are stray scripts in another language's project.
    if (!isProject && setup && OTHER_MANIFESTS.some(folder.has)) return null;
    const run = `${pytest} --junitxml=junit.xml`;
    return { runner: 'pytest', test: { run, report: 'junit.xml', focus: `${run} {files}` } };
  },
  setup: (folder) => toolsOf(folder).setup,
};
