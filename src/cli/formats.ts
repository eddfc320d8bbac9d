import type { Answer } from '../core/answer.ts';
import type { ChangeAudit } from '../core/coverage/change-audit.ts';

/** A change with one spec, named or found, answers with that audit. */
function envelopeOf(result: Answer<ChangeAudit>) {
  const [only, ...others] = result.data.audits;
  return only && others.length === 0 ? { ...result, data: only } : result;
}

export const FORMATS = {
  text: async ({ data }) => (await import('../report/change.ts')).changeText(data),
  json: async (result) => `${JSON.stringify(envelopeOf(result))}\n`,
  markdown: async ({ data }) => (await import('../report/change.ts')).changeMarkdown(data),
  junit: async ({ data }) => (await import('../report/junit.ts')).auditJunit(data),
  sarif: async ({ data }) => (await import('../report/sarif.ts')).auditSarif(data),
  html: async ({ data }) => (await import('../runtime/views/change-report.ts')).changeHtml(data),
  'in-toto': async ({ data }) => (await import('../report/in-toto.ts')).auditInToto(data),
  github: async ({ data }) => (await import('../report/annotations.ts')).auditAnnotations(data),
} satisfies Record<string, (result: Answer<ChangeAudit>) => Promise<string>>;

export type Format = keyof typeof FORMATS;
