import { defineConfig } from "@cho-pho/cache";
import { drizzleRules } from "@cho-pho/cache/drizzle";
import { posts } from "./db/schema";

const watch = drizzleRules();

export default defineConfig({
  tables: watch(
    posts,
    // No page holds the count of likes, so a like leaves every page cached.
    { tags: ["posts", "post:{id}"], ignore: ["likes"] },
    { tags: ["likes:{id}"], columns: ["likes"], purge: false },
  ),
});
