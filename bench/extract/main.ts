// Recall and precision of extraction on a labelled corpus: one folder a dialect, and beside each `name.md` a
// `name.expected.json`. Usage: npm run bench:extract -- [corpus folder] [--details]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { proposeManifest } from '../../src/core/spec/propose.ts';
import { type Score, scoreExtraction } from './score.ts';

const { values, positionals } = parseArgs({ options: { details: { type: 'boolean' } }, allowPositionals: true });
const corpus = positionals[0] ?? '../shared/corpus';
if (!existsSync(corpus)) {
  console.error(`There is no corpus at ${corpus}. Name its folder: npm run bench:extract -- <folder>`);
  process.exit(2);
}

function scoreFile(path: string): Score {
  const text = readFileSync(path, 'utf8');
  const labels = JSON.parse(readFileSync(path.replace(/\.md$/, '.expected.json'), 'utf8'));
  const { obligations } = proposeManifest({ featureId: 'bench', files: [{ path, text }] }).bootstrapManifest;
  const score = scoreExtraction(obligations, labels);
  if (values.details) {
    const lines = text.split('\n');
    for (const kind of ['missed', 'spurious'] as const)
      for (const line of score[kind]) console.log(`${kind} ${path}:${line} ${lines[line - 1]?.slice(0, 80)}`);
  }
  return score;
}

const percent = (wrong: number, total: number) => (total ? `${(100 * (1 - wrong / total)).toFixed(1)}%` : '-');

const dialects = readdirSync(corpus, { withFileTypes: true }).filter((entry) => entry.isDirectory());
const rows = dialects.map(({ name }) => {
  const files = readdirSync(join(corpus, name)).filter((file) => file.endsWith('.md'));
  const scores = files.map((file) => scoreFile(join(corpus, name, file)));
  const sum = (pick: (score: Score) => number) => scores.reduce((total, score) => total + pick(score), 0);
  const [required, extracted] = [sum((score) => score.required), sum((score) => score.extracted)];
  const [missed, spurious] = [sum((score) => score.missed.length), sum((score) => score.spurious.length)];
  const figures = { recall: percent(missed, required), precision: percent(spurious, extracted) };
  return [name, { specs: files.length, required, extracted, missed, spurious, ...figures }];
});
console.table(Object.fromEntries(rows));
