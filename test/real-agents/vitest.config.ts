import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/real-agents/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 180_000,
  },
});
