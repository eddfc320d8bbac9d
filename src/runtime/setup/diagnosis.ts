/** One thing that `init` or `doctor` looked at. */
export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
  /** Also set for something that works and could be better. */
  next_step: string | null;
}
