import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/fleet/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    // Each file starts a server and workers, and one of them measures a takeover.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
