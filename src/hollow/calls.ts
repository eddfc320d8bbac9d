import type { Change } from './change.ts';
import { type Edit, insert } from './edits.ts';
import type { Language } from './language.ts';
import { endOf, identifiersIn, type Node, partsOf, startOf, withoutSpace } from './syntax.ts';

interface Call {
  /** With its receiver, such as `items.add`. */
  callee: string;
  list: Node;
}

/**
 * Fits old code to the functions whose parameters changed. Where parameters were added, it passes placeholders, which
 * the callee's old body does not read. Null when the code cannot be made to fit.
 */
export function fitCalls(old: Node, now: Node | null, language: Language, change: Change): Edit[] | null {
  if (change.reshaped.size === 0) return [];
  const mentions = (code: Node | null) =>
    (code ? identifiersIn(code) : []).flatMap((name) => {
      const reshaped = change.reshaped.get(name.text());
      return reshaped ? [{ reshaped, call: callOf(name) }] : [];
    });
  const callsNow = mentions(now).flatMap(({ call }) => call ?? []);
  const edits: Edit[] = [];
  for (const { reshaped, call } of mentions(old)) {
    if (reshaped.declaration.type !== undefined) return null;
    // A local variable may well share a function's name.
    if (!call) continue;
    // Types are unknown here, but a call that the new code still makes in the same way is to something else.
    const sameCallee = callsNow.filter(({ callee }) => callee === call.callee);
    const isOwnBody = reshaped.declaration.node.id() === now?.parent()?.id();
    const stillMade = sameCallee.some(({ list }) =>
      reshaped.appended ? partsOf(list).length === partsOf(call.list).length : list.text() === call.list.text(),
    );
    if (stillMade && (!reshaped.resultChanged || isOwnBody)) continue;
    const isSure = sameCallee.length > 0 || /^((this|self)\.|new)?[^.]+$/.test(call.callee);
    const placeholders = reshaped.appended?.map((parameter) => language.placeholder?.(parameter));
    if (!isSure && !language.compiled) continue;
    if (!isSure || !placeholders?.every(Boolean)) return null;
    const last = partsOf(call.list).at(-1);
    edits.push(insert(last ? endOf(last) : startOf(call.list) + 1, (last ? ', ' : '') + placeholders.join(', ')));
  }
  return edits;
}

function callOf(name: Node): Call | null {
  const next = name.next();
  const list = next && !next.is('type_arguments') ? next : name.parent()?.next();
  const call = list?.parent();
  if (!call || !list?.is('argument_list')) return null;
  return { callee: withoutSpace(call.text().slice(0, startOf(list) - startOf(call))), list };
}
