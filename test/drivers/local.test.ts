import { test } from 'vitest';
import { play, SCENARIOS } from './scenarios.ts';

// Each scenario makes its own assertions. test/fleet/drivers.test.ts plays the same ones on Temporal.
for (const scenario of SCENARIOS) test(scenario.name, async () => void (await play(scenario)));
