import type { Token } from 'markdown-it';
import { isWholeScenario } from '../scenario-steps.ts';
import { dottedNumber, looseItem, withoutTick } from './loose-forms.ts';
import { blockTokens } from './parser.ts';

export interface Block {
  type: 'heading' | 'label' | 'paragraph' | 'item' | 'row' | 'code' | 'quote' | 'comment' | 'rule';
  line: number;
  /** Markdown, without the block's own marker. */
  source: string;
  children: Block[];
  /** Of a heading. */
  level?: number;
  /** Of an item, as written: `3`, `2.1`. */
  number?: string;
  hasCheckbox?: boolean;
  /** Of a row, with its table's header. */
  cells?: string[];
  columns?: string[];
  /** Of fenced code. */
  language?: string;
  /** Fenced code or a comment that lacks its closing line. */
  isUnclosed?: boolean;
}

interface Node {
  token: Token;
  children: Node[];
}

/** The document as a flat run of blocks, in which only items, scenarios and quotes have children. */
export function readBlocks(text: string, firstLine = 1): Block[] {
  return blocksOf(treeOf(blockTokens(text)), firstLine, true);
}

export function withDescendants(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) => (block.children.length > 0 ? [block, ...withDescendants(block.children)] : block));
}

function treeOf(tokens: Token[]): Node[] {
  const roots: Node[] = [];
  const open = [roots];
  for (const token of tokens) {
    const node = { token, children: [] };
    if (token.nesting < 0) open.pop();
    else open.at(-1)?.push(node);
    if (token.nesting > 0) open.push(node.children);
  }
  return roots;
}

function blocksOf(nodes: Node[], firstLine: number, isTopLevel = false): Block[] {
  const blocks: Block[] = [];
  let adopter: Block | undefined;
  for (const node of nodes) {
    const { type, content, map } = node.token;
    const isIndentedList = type === 'code_block' && /^\s*([-*+]|\d+[.)]) /.test(content) && expectsList(blocks.at(-1));
    const read = isIndentedList ? readBlocks(dedent(content), firstLine + (map?.[0] ?? 0)) : convert(node, firstLine);
    const last = read.at(-1);
    const loose = isTopLevel && last?.type === 'paragraph' ? looseItem(last.source) : null;
    if (loose && last) Object.assign(last, loose, { type: 'item', source: withoutTick(loose.source) });

    // Bullets under an unmarked item, or under a numbered one or a scenario that ends in a colon, are its sub-items.
    const target = adopter && type === 'bullet_list_open' ? adopter.children : blocks;
    for (const block of read) target.push(block);
    const source = last?.source ?? '';
    const mayAdopt = type === 'ordered_list_open' || (type === 'paragraph_open' && isWholeScenario(source));
    adopter = loose || (mayAdopt && /[:：]$/.test(source)) ? last : undefined;
  }
  return blocks;
}

function convert({ token, children }: Node, firstLine: number): Block[] {
  const base = {
    line: firstLine + (token.map?.[0] ?? 0),
    source: children[0]?.token.content ?? token.content,
    children: [],
  };
  switch (token.type) {
    case 'heading_open':
      return [{ ...base, type: 'heading', level: Number(token.tag.slice(1)) }];
    case 'label':
      return [{ ...base, type: 'label' }];
    case 'paragraph_open':
      return [{ ...base, type: 'paragraph' }];
    case 'bullet_list_open':
    case 'ordered_list_open':
      return itemsOf(children, firstLine);
    case 'table_open':
      return rowsOf(children, firstLine);
    case 'blockquote_open':
      return [{ ...base, type: 'quote', source: '', children: blocksOf(children, firstLine) }];
    case 'fence':
      return [{ ...base, type: 'code', language: token.info.trim(), isUnclosed: isUnclosed(token) }];
    case 'html_block':
      if (!/^\s*<!--/.test(token.content)) return [{ ...base, type: 'quote' }];
      return [{ ...base, type: 'comment', isUnclosed: !token.content.includes('-->') }];
    case 'code_block':
      return [{ ...base, type: 'code' }];
    case 'hr':
      return [{ ...base, type: 'rule' }];
    default:
      return [];
  }
}

/** It runs to the end of the file, or on through headings until it takes the closing line of a later fence. */
function isUnclosed({ content, level, map, markup, info }: Token): boolean {
  if (level > 0 || !map || content.trim() === '') return false;
  if (content.trimEnd().split('\n').length === map[1] - map[0] - 1) return true;
  const opensAnother = new RegExp(`^${markup}\\w`, 'm').test(content);
  return opensAnother && !/^\s*(md|markdown)/i.test(info) && /^(#{2,6} |[-*] \*\*\w+-\d)/m.test(content);
}

function itemsOf(nodes: Node[], firstLine: number): Block[] {
  const items = nodes.map(({ token, children }): Block => {
    const blocks = blocksOf(children, firstLine);
    const lead = blocks[0]?.type === 'paragraph' || blocks[0]?.type === 'heading' ? blocks.shift() : undefined;
    return {
      type: 'item',
      line: firstLine + (token.map?.[0] ?? 0),
      source: withoutTick(lead?.source ?? '').replace(/^<a [^<>]*><\/a> ?/, ''),
      children: blocks,
      number: token.info || undefined,
      hasCheckbox: /^\[[ xX]\]/.test(lead?.source ?? ''),
    };
  });
  // One item that opens with "2.5" may be giving a size. When all do, they are numbered.
  const numbered = items.map((item) => dottedNumber(item.source));
  const isNumbered =
    numbered.every(Boolean) && (items.length > 1 || /^(when|if|the) /i.test(numbered[0]?.source ?? ''));
  return isNumbered ? items.map((item, index) => ({ ...item, ...numbered[index] })) : items;
}

function rowsOf([head, body]: Node[], firstLine: number): Block[] {
  const cellsOf = (row?: Node) => row?.children.map((cell) => cell.children[0]?.token.content ?? '') ?? [];
  const columns = cellsOf(head?.children[0]);
  return (body?.children ?? []).map((row) => {
    const cells = cellsOf(row);
    const line = firstLine + (row.token.map?.[0] ?? 0);
    return { type: 'row', line, source: cells.join(' | '), children: [], cells, columns };
  });
}

/** Markdown reads a list that is indented too far as code. Under a heading, it is a list. */
function expectsList(previous: Block | undefined): boolean {
  if (previous?.type === 'paragraph') return /\b(following|when|must)\b/i.test(previous.source.slice(-80));
  return previous?.type === 'heading' || previous?.type === 'label';
}

function dedent(text: string): string {
  const indent = text.length - text.trimStart().length;
  return text.replace(new RegExp(`^[ \\t]{0,${indent}}`, 'gm'), '');
}
