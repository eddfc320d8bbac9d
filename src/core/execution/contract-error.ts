import { type ErrorDetails, SuretyError } from '../errors.ts';

/** A breach of the execution plan contract. Each fault is one finding and one line of the message. */
export class ContractError extends SuretyError {
  override name = 'ContractError';

  constructor(faults: string | string[], details: Partial<ErrorDetails> & { code?: string } = {}) {
    const { code = 'CONTRACT_ERROR', ...rest } = details;
    const messages = [faults].flat();
    super(code, messages.join('\n'), {
      next: 'Correct the execution plan; `surety run --dry-run --json` prints a valid one.',
      findings: messages.map((message) => ({ code, severity: 'blocking', message })),
      ...rest,
    });
  }
}

export function refuseAny(faults: Iterable<string>): void {
  const found = [...faults];
  if (found.length > 0) throw new ContractError(found);
}
