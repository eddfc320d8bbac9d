import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';
import { isScenarioStep } from '../scenario-steps.ts';
import { isField, isLabel, startsLooseItem } from './loose-forms.ts';

const markdown = new MarkdownIt({ html: true });
// Links are never followed, so their addresses need no checking or encoding.
markdown.normalizeLink = (url) => url;
markdown.normalizeLinkText = (url) => url;
markdown.block.ruler.before('lheading', 'loose_form', looseForm, { alt: ['paragraph'] });

/** Block structure only. Inline markup is read later, and only where it is needed. */
export function blockTokens(text: string): Token[] {
  const tokens: Token[] = [];
  markdown.block.parse(text, markdown, {}, tokens);
  return tokens;
}

export function inlineTokens(source: string): Token[] {
  const tokens: Token[] = [];
  markdown.inline.parse(source, markdown, {}, tokens);
  return tokens;
}

/** People write labels and unmarked items on lines of their own, which Markdown would run into one paragraph. */
function looseForm(state: StateBlock, line: number, _end: number, isLookingAhead: boolean): boolean {
  if (state.blkIndent > 0 && (state.sCount[line] ?? 0) > 0) return false;
  const textAt = (index: number) => state.src.slice(state.bMarks[index], state.eMarks[index]).trim();
  const text = textAt(line);
  if (isLookingAhead) {
    const introducesList = /[:：]\**$/.test(text) || /^([-*+]|\d+[.)]) /.test(textAt(line + 1));
    // `**Status**: done` at the margin, straight after a list, is no part of its last item.
    if (state.blkIndent > 0 && isField(text) && !isScenarioStep(text)) return true;
    return (introducesList && isLabel(text)) || startsLooseItem(text, textAt(state.line));
  }
  if (state.level > 0 || !isLabel(text)) return false;
  const token = state.push('label', '', 0);
  token.content = text;
  token.map = [line, line + 1];
  state.line = line + 1;
  return true;
}
