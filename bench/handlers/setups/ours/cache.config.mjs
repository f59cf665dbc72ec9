import { defineConfig } from "@cho-pho/cache";

export default defineConfig({ tables: { posts: { tags: ["post:{id}"] } } });
