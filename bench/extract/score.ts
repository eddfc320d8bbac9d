import type { Obligation } from '../../src/core/spec/manifest.ts';

export interface Labels {
  /** The first line of every stated requirement. */
  required: { line: number }[];
  /** Where a further obligation is neither right nor wrong. */
  optional: { from: number; to: number }[];
}

export interface Score {
  required: number;
  /** Obligations that count towards precision: those outside the optional ranges. */
  extracted: number;
  missed: number[];
  spurious: number[];
}

/** An obligation is right when it starts on a required line that no other obligation has taken. */
export function scoreExtraction(obligations: Obligation[], labels: Labels): Score {
  const missed = new Set(labels.required.map(({ line }) => line));
  const required = missed.size;
  const spurious = obligations
    .map(({ generated_from }) => generated_from.line)
    .filter((line) => !missed.delete(line) && !labels.optional.some(({ from, to }) => from <= line && line <= to));
  return { required, extracted: required - missed.size + spurious.length, missed: [...missed], spurious };
}
