import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { createProject } from '../support/project.ts';

/** Each prints what the shell offers for the line in $LINE. */
const DRIVERS = {
  bash: `source script; read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _surety; echo "\${COMPREPLY[@]}"`,
  fish: 'source script; complete --do-complete "$LINE" | string split --fields 1 \\t; true',
  // zsh completes only at a terminal, so this types the line and a tab into one, and has the result written out.
  zsh: `zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'autoload compinit; compinit -u -D; source ./script; finish() { print -r -- \${\${(z)BUFFER}[-1]} >result; exit }; zle -N finish; bindkey "^B" finish; print set$?'
    zpty -r shell seen '*set0*'; zpty -wn shell "$LINE"$'\\t\\C-b'; zpty -r shell >/dev/null; cat result`,
};

describe.each(Object.entries(DRIVERS))('%s', (shell, driver) => {
  test.skipIf(!findProgram(shell))('completes commands, options and their values', async () => {
    const project = createProject(undefined, { programs: [shell] });
    project.write({ script: (await project.surety('completion', shell)).stdout });
    const offered = (LINE: string) =>
      execFileSync(shell, ['-c', driver], {
        cwd: project.root,
        env: { ...project.env, LINE },
        encoding: 'utf8',
        stdio: 'pipe',
        timeout: 60_000,
      }).trim();

    expect(offered('surety aud')).toBe('audit');
    expect(offered('surety --json plan sub')).toBe('submit');
    expect(offered('surety audit spec.md --trust')).toBe('--trust-sign-offs');
    expect(offered('surety audit --format sar')).toBe('sarif');
    expect(offered('surety completion fis')).toBe('fish');
    // Bash completes file names itself when the function offers nothing.
    expect(offered('surety audit READ')).toBe(shell === 'bash' ? '' : 'README.md');
  });
});
