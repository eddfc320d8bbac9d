/** One path in the net diff between two commits. A rename is a deletion and an addition that names its source. */
export interface Change {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  renamedFrom?: string;
  /** More changed than blank lines and line ends. */
  touched: boolean;
}
