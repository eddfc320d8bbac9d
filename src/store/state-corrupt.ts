import { SuretyError } from '../core/errors.ts';

export const stateCorrupt = (featureId: string, message: string): SuretyError =>
  new SuretyError('STATE_CORRUPT', message, {
    next: `Run \`surety resume ${featureId}\`, which keeps the branch and verifies it afresh.`,
    retryable: true,
  });
