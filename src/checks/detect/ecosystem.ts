export interface DetectedCheck {
  run: string;
  report?: string;
  focus?: string;
  level?: 'static';
}

/** Commands and paths are relative to the project's folder. */
export interface Detected {
  runner: string;
  test: DetectedCheck;
  lint?: DetectedCheck;
  /** What the user could do to get a report. */
  advice?: string;
}

export interface Setup {
  run: string;
  /** The user's checkout already has what it installs. */
  done: boolean;
}

/** A folder of the repository that may be a project. */
export interface Folder {
  path: string;
  /** All the way down, relative to the folder, without dependencies and examples. */
  files: string[];
  has(path: string): boolean;
  read(path: string): string;
}

export interface Ecosystem {
  /** The name of a file that makes its folder a project. The top of the repository is always tried. */
  manifest: RegExp;
  tests(folder: Folder, top: Folder): Detected | null;
  setup?(folder: Folder): Setup | null;
}
