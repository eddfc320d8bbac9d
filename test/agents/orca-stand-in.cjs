// Stands in for Orca's command line: the commands, flags, envelope and worker states that its source and guides give.
// ORCA_WORKER names a Node script that plays the agent. It gets the task on stdin, and its output is the transcript.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { parseArgs } = require('node:util');

const FLAGS = {
  status: '',
  'run-current': 'from',
  'run-create': 'objective from',
  'task-create': 'spec task-title display-name deps parent run from',
  'worker-start': 'task worktree agent model effort run from timeout-ms',
  'worker-show': 'dispatch',
  'worker-read': 'dispatch source cursor limit',
  'worker-stop': 'dispatch',
  'worker-release': 'dispatch',
};

const file = (name) => join(process.env.HOME, `orca-${name}`);
const read = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), 'utf8') : null);
const save = (name, text) => fs.writeFileSync(file(name), text);
const newId = (kind) => `${kind}_${process.pid}`;

function refuse(code, message) {
  throw Object.assign(new Error(message), { code });
}

function requireBound(run) {
  if (!process.env.ORCA_TERMINAL_HANDLE) {
    refuse('no_active_sender_terminal', 'Could not determine the sender terminal for this orchestration command.');
  }
  if (run && run !== read('run')) refuse('consumer_fenced', `This terminal is not bound to ${run}.`);
}

const COMMANDS = {
  status: () => ({
    runtime: read('closed') ? { state: 'not_running', reachable: false } : { state: 'ready', reachable: true },
  }),
  'run-current'() {
    requireBound();
    return { run: read('run') && { id: read('run') } };
  },
  'run-create'({ objective }) {
    requireBound();
    save('run', newId('run'));
    return { run: { id: read('run'), objective } };
  },
  'task-create'({ run, spec }) {
    requireBound(run);
    save(newId('task'), spec);
    return { task: { id: newId('task'), status: 'ready' } };
  },
  'worker-start'({ run, task, worktree }) {
    requireBound(run);
    const id = newId('ctx');
    const receipt = { runId: run, taskId: task, dispatchId: id, effects: [], residualResources: [] };
    if (!process.env.ORCA_WORKER) {
      process.exitCode = 1;
      return {
        ...receipt,
        state: 'failed',
        failedStage: 'agent_readiness',
        lastError: 'The agent did not become ready.',
      };
    }
    const script = '"$0" "$ORCA_WORKER" && state=succeeded || state=failed; printf $state > "$1"';
    const worker = spawn('/bin/sh', ['-c', script, process.execPath, file(`${id}.state`)], {
      cwd: worktree.replace(/^path:/, ''),
      detached: true,
      stdio: [fs.openSync(file(task)), fs.openSync(file(`${id}.out`), 'w'), 'ignore'],
    });
    worker.unref();
    save(`${id}.pid`, String(worker.pid));
    return { ...receipt, state: 'ready' };
  },
  'worker-show': ({ dispatch }) => ({
    dispatch: { id: dispatch },
    worker: { state: read(`${dispatch}.state`) || 'ready' },
  }),
  'worker-read'({ dispatch, cursor = '0' }) {
    const lines = read(`${dispatch}.out`).split('\n').slice(0, -1);
    const messages = lines.slice(Number(cursor)).map((line) => ({ role: 'assistant', blocks: [JSON.parse(line)] }));
    return { dispatchId: dispatch, source: 'transcript', transcript: { messages }, cursor: String(lines.length) };
  },
  'worker-stop'({ dispatch }) {
    process.kill(-Number(read(`${dispatch}.pid`) ?? refuse('dispatch_inactive', 'No worker.')), 'SIGKILL');
    save(`${dispatch}.state`, 'stopped');
    return { dispatchId: dispatch, state: 'stopped' };
  },
  'worker-release': ({ dispatch }) => ({ dispatchId: dispatch, state: 'released' }),
};

const words = process.argv.slice(2);
const [command, ...args] = words[0] === 'orchestration' ? words.slice(1) : words;
fs.appendFileSync(file('calls'), `${JSON.stringify([command, ...args])}\n`);
try {
  const options = Object.fromEntries(FLAGS[command].split(' ').map((flag) => [flag, { type: 'string' }]));
  const { values } = parseArgs({ args, options: { ...options, json: { type: 'boolean' } } });
  console.log(
    JSON.stringify({ id: '1', ok: true, result: COMMANDS[command](values), _meta: { runtimeId: 'stand-in' } }, null, 2),
  );
} catch ({ code, message }) {
  console.log(JSON.stringify({ id: '1', ok: false, error: { code, message } }, null, 2));
  process.exitCode = 1;
}
