import { readSettings } from "@/lib/platform/settings";
import { step } from "@/lib/system/progress";
import { build } from "../build/build";
import { prepareDatabase } from "../stack/database";

export async function run(): Promise<void> {
  const settings = readSettings();
  const { DATABASE_URL } = settings;
  if (!DATABASE_URL) throw new Error('setup needs DATABASE_URL; "start" sets up its own database');
  await build({ pages: false });
  await step("Preparing the database", () => prepareDatabase(DATABASE_URL, settings));
}
