/** A file of product code in the diff. Null text means that the file is absent on that side. */
export interface SourceChange {
  path: string;
  before: string | null;
  after: string | null;
  renamedFrom?: string;
}

export interface Hollowing {
  /** Head files rewritten: new functions return a harmless stand-in; changed functions and values are as they were. */
  hollow: Map<string, string>;
  /** Head files rewritten: the values that new functions return are made wrong. */
  twist: Map<string, string>;
  /** False when only values or data changed. */
  behaviourChanged: boolean;
  /** New declarations whose effect stays in the hollow tree, and files that would not parse. */
  unhollowed: { path: string; name: string; reason: string }[];
}

export async function hollowChange(changes: SourceChange[]): Promise<Hollowing> {
  const unhollowed = changes.map(({ path }) => ({ path, name: path, reason: 'has no adapter' }));
  return { hollow: new Map(), twist: new Map(), behaviourChanged: changes.length > 0, unhollowed };
}
