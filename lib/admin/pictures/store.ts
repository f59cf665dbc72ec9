import { and, eq } from "drizzle-orm";
import { PICTURE_TYPE, picturePath } from "@/db/catalog/picture-files";
import type { Queryable } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { pictures } from "@/db/schema/catalog";
import { keepAssets } from "@/lib/platform/assets/store";
import type { PictureFiles } from "./resizer";

/** Stores a picture under hashed URLs that start with `name`. The same name and bytes give the same picture. */
export async function storePicture(
  sql: Queryable,
  name: string,
  files: PictureFiles,
): Promise<typeof pictures.$inferSelect> {
  const [small, large] = [picturePath(name, files.small), picturePath(name, files.large)];
  await keepAssets(sql, [
    { path: small, contentType: PICTURE_TYPE, body: files.small },
    { path: large, contentType: PICTURE_TYPE, body: files.large },
  ]);
  await orm(sql)
    .insert(pictures)
    .values({ small, large })
    .onConflictDoNothing({ target: [pictures.small, pictures.large] });
  return onlyRow(
    await orm(sql)
      .select()
      .from(pictures)
      .where(and(eq(pictures.small, small), eq(pictures.large, large))),
  );
}
