/** The functions of a change, by what the hollow tree does with them, and by what their source shows. */
export interface FunctionNames {
  /** They return a stand-in. */
  added: Set<string>;
  /** They are as they were. */
  restored: Set<string>;
  /** They are unfinished, and so are the same in every tree. */
  stubs: Set<string>;
  /** Their answer is written in, and not worked out from their arguments. */
  canned: Set<string>;
  /** They are new, and the keys of their result are written in. */
  fixedKeys: Set<string>;
}

export const noFunctions = (): FunctionNames => ({
  added: new Set(),
  restored: new Set(),
  stubs: new Set(),
  canned: new Set(),
  fixedKeys: new Set(),
});
