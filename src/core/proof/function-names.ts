/** The functions of a change, by what the hollow tree does with them. */
export interface FunctionNames {
  /** They return a stand-in. */
  added: Set<string>;
  /** Those of `added` whose answer is written in. */
  constant: Set<string>;
  /** They are as they were. */
  restored: Set<string>;
  /** They are unfinished, and so are the same in every tree. */
  stubs: Set<string>;
}

export const noFunctions = (): FunctionNames => ({
  added: new Set(),
  constant: new Set(),
  restored: new Set(),
  stubs: new Set(),
});
