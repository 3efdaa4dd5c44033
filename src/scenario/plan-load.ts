export interface FilesPlan {
  /** Absent for the scratch folder. */
  dir?: string;
  names: string[];
  /** Each matches all of `names`. */
  glob: string;
  regex: string;
}
