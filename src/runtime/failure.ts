import { messageOf, SuretyError } from '../core/errors.ts';

const SYSTEM_FAULTS: [pattern: RegExp, code: string, next: string][] = [
  [
    // Git does not say why it could not fill a file that it was able to create.
    /ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE|No space left|Out of diskspace|quota exceeded|unable to write [^:\n]+$/m,
    'DISK_FULL',
    'Free some disk space, then run `surety resume`. No commit is lost.',
  ],
  [
    /SQLITE_(CORRUPT|NOTADB)/,
    'STATE_CORRUPT',
    'Run `surety resume`, which sets .surety/history.db aside and goes on from the branches.',
  ],
  [/(EEXIST|ENOTDIR).*, mkdir /, 'NOT_PERMITTED', 'Surety needs a folder there. Move the file that is in its way.'],
  [
    /EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN)/,
    'NOT_PERMITTED',
    'Give yourself access to that path, and run the command again.',
  ],
];

/** Any thrown value as an error with a cause and a next step. */
export function explainFailure(error: unknown): SuretyError {
  if (error instanceof Error && error.name === 'AbortError') {
    return new SuretyError('INTERRUPTED', 'Interrupted.', {
      next: 'Run the command again.',
      blocked: true,
      retryable: true,
    });
  }
  const signature = `${(error as { code?: string } | null)?.code} ${messageOf(error)}`;
  const fault = SYSTEM_FAULTS.find(([pattern]) => pattern.test(signature));
  if (error instanceof SuretyError && fault?.[1] !== 'DISK_FULL') return error;
  if (fault) return new SuretyError(fault[1], messageOf(error), { next: fault[2], retryable: true });
  const detail = process.env.SURETY_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  return new SuretyError('INTERNAL_ERROR', `Surety met a fault of its own: ${detail}`, {
    next: 'Run the command again with SURETY_DEBUG=1, and report what it prints.',
  });
}
