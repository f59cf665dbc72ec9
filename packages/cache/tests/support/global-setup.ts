import { removeDir, tempDir } from "./machine.ts";

/** Gives a run the folder in which `fromTemplate` keeps its templates. */
export default function setup(): () => void {
  const templates = tempDir();
  process.env.TEST_TEMPLATES = templates;
  return () => removeDir(templates);
}
