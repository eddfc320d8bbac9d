import { expect, test } from 'vitest';
import { Config } from '../../src/core/config/config.ts';
import { byproductsOf } from '../../src/core/coverage/byproducts.ts';

test.each([
  ['junit.xml', 'junit.xml', true],
  ['jest-report.json', 'jest-report.json', true],
  ['api/go-test.jsonl', 'api/go-test.jsonl', true],
  ['out', 'out/TEST-cart.xml', true],
  ['out', 'out/prices.json', false],
])('with the report %s, whether %s is left by the check is %s', (report, path, expected) => {
  expect(byproductsOf(Config.parse({ checks: { test: { run: 'true', report } } }))(path)).toBe(expected);
});
