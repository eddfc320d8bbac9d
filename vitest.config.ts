import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // These need programs that `npm test` does not install; each has a script of its own.
    exclude: ['test/{real-agents,browser,fleet,install}/**', '**/fixtures/**'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
