import type { Finding } from './finding.ts';

/** The `error` of a `--json` answer. */
export interface ErrorBody {
  code: string;
  message: string;
  retryable: boolean;
  requires_human: boolean;
  findings: Finding[];
  suggested_next_actions: string[];
}

export interface ErrorDetails {
  /** What the user can do about it. Every error has at least one. */
  next: string | string[];
  findings?: Finding[];
  /** The input was sound and policy or evidence refuses it: exit status 1, where bad input is 2. */
  blocked?: boolean;
  retryable?: boolean;
}

/** A failure that Surety can explain. The message gives the cause and the place. */
export class SuretyError extends Error {
  override name = 'SuretyError';
  readonly code: string;
  readonly exitStatus: 1 | 2;
  readonly body: ErrorBody;

  constructor(code: string, message: string, details: ErrorDetails) {
    super(message);
    this.code = code;
    this.exitStatus = details.blocked ? 1 : 2;
    this.body = errorBody(code, message, details);
  }
}

export function errorBody(code: string, message: string, details: ErrorDetails): ErrorBody {
  return {
    code,
    message,
    retryable: details.retryable ?? false,
    requires_human: !details.retryable,
    findings: details.findings ?? [],
    suggested_next_actions: [details.next].flat(),
  };
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
