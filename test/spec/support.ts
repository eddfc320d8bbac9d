import { proposeManifest } from '../../src/core/spec/propose.ts';

export const manifestOf = (text: string, path = 'spec.md') =>
  proposeManifest({ featureId: 'shop', files: [{ path, text }] }).bootstrapManifest;

export const obligationsOf = (text: string) => manifestOf(text).obligations;
export const idsOf = (text: string) => obligationsOf(text).map(({ obligation_id }) => obligation_id);
export const codesOf = (text: string) => manifestOf(text).findings.map(({ code }) => code);

/** Each obligation as `source id: title`, or its title alone. */
export const summaryOf = (text: string) =>
  obligationsOf(text).map(({ source_id, title }) => (source_id ? `${source_id}: ${title}` : title));

export const lines = (...parts: string[]) => `${parts.join('\n')}\n`;

export function errorOf(action: () => unknown): any {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
