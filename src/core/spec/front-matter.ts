import * as z from 'zod';
import { readYaml } from '../read-document.ts';
import { normaliseText, splitFrontMatter } from './markdown/normalise.ts';

const FeatureName = z.union([z.string(), z.number()]).transform(String);
const FrontMatter = z.object({
  depends_on: z.union([z.array(FeatureName), FeatureName.transform((name) => [name])]).default([]),
});

/** Front matter belongs to other tools too, so only the key that Surety reads has to be valid YAML. */
export function frontMatterOf(text: string, path = 'the spec'): { depends_on: string[] } {
  let inside = false;
  const lines = splitFrontMatter(normaliseText(text))
    .frontMatter.split('\n')
    .map((line) => {
      if (/^([^\s#\]-]|---)/.test(line)) inside = /^depends_on\s*:/.test(line);
      // YAML would read the feature 001 as the number 1.
      return inside ? line.replace(/(?<=[\s[,])\d+(?=\s*(,|\]|$))/g, '"$&"') : '';
    });
  return readYaml(FrontMatter, { path, text: lines.join('\n'), errorCode: 'SPEC_INVALID' });
}
