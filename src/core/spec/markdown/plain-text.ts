import { inlineTokens } from './parser.ts';

const STYLE_TAG = /^<(!--|\/?(a|b|i|u|em|strong|span|sub|sup|kbd|mark|code|ins)[ >])/i;

/** What a reader sees, on one line: no emphasis, link targets, comments or struck words. Code keeps its backticks. */
export function plainText(source: string): string {
  const text = /[*_~[<\\&]/.test(source) ? withoutMarkup(source) : source;
  return (text.includes('\n') ? unwrap(text) : text).replace(/\s+/g, ' ').trim();
}

function unwrap(text: string): string {
  const lines = text.split('\n').map((line) => line.trim());
  const joinUnspaced = (lineEnd: string, before: string, after: string) =>
    /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。，ー]{2}$/u.test(before + after) ? '' : lineEnd;
  return lines.join('\n').replace(/(?<=([^ -~]))\n(?=([^ -~]))/gu, joinUnspaced);
}

function withoutMarkup(source: string): string {
  let text = '';
  let struck = false;
  for (const { type, content, markup } of inlineTokens(source)) {
    const tag = type === 'html_inline' ? content : '';
    if (type === 's_open' || /^<(del|s|strike)>/i.test(tag)) struck = true;
    else if (type === 's_close' || /^<\/(del|s|strike)>/i.test(tag)) struck = false;
    else if (struck || STYLE_TAG.test(tag)) continue;
    else if (type.endsWith('break') || /^<br\b/i.test(tag)) text += '\n';
    else if (type === 'code_inline') text += markup + content + markup;
    // Markdown leaves the stars of `**要件：**本文`, which were meant as bold.
    else
      text +=
        type === 'text' && content.includes('**')
          ? content.replace(/(?<=[\p{L}:：）。])\*\*|\*\*(?=\p{L})/gu, '')
          : content;
  }
  return text;
}
