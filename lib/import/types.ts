import type { products } from "@/db/schema/catalog";
import type { Gallery, VariantPicture } from "@/lib/admin/pictures/queue";
import type { FileSale } from "@/lib/price-jobs/files/read";
import type { Place, Remark } from "@/lib/spreadsheets/report";
import type { Baseline } from "./baseline";
import type { catalogImports } from "./schema";

/** Why a file keeps something from shoppers, as in “is a draft”. False puts it on sale. */
export type Hidden = string | false;

/** What a file says of one variant. Here and in `Item`, whatever is undefined is left as the shop has it. */
export interface Variant extends Place {
  sku?: string;
  /** The SKU that it gets without one. It is the same in every import, so it also finds the variant again. */
  generatedSku?: string;
  /** Only in a row of an export. */
  exported?: Baseline;
  /** The SKU that the variant has now, if the row was exported from this shop. */
  presentSku?: string;
  options?: string[];
  price?: number;
  sale?: FileSale | null;
  /** The price of the running sale that an export's row edits. */
  replacedSalePrice?: number;
  /** The file has columns for a sale's dates, and so also speaks for sales that have yet to start. */
  datesSales: boolean;
  /** Null is not counted. "some" and "counted" keep any count that the shop has, and else are uncounted and sold out. */
  stock?: number | null | "some" | "counted";
  hidden?: Hidden;
  /** Null takes its own picture away. */
  picture?: string | null;
}

/** What a file says of one product and its variants. */
export interface Item extends Place {
  handle?: string;
  name?: string;
  /** HTML or plain text. */
  description?: string;
  category?: string;
  optionNames?: string[];
  hidden?: Hidden;
  /** None leaves the gallery alone, unless `clearsPictures` is set. */
  pictures: Gallery["pictures"];
  clearsPictures?: boolean;
  /** In an export: the checksums of the URLs that its rows held, and whether any of their picture cells was edited. */
  exportedPictures?: { urls: Set<number>; isEdited: boolean };
  variants: Variant[];
  /** The order of `variants` says nothing. */
  keepsOrder?: boolean;
  /** It holds only what was edited in this shop's export. */
  isEdit?: boolean;
  /** Nothing was, so it need not be compared with the shop a second time. */
  isUnedited?: boolean;
}

export type ProductRow = Omit<typeof products.$inferSelect, "descriptionVi" | "nameEn" | "pictureId" | "createdAt">;

export interface GroupRow {
  id: number;
  slug: string;
  name: string;
  /** Only in a group that an undo brings back. */
  nameEn?: string;
  optionNames: string[];
}

/** A variant as it is to be, and the columns that change. */
export interface Outcome {
  row: ProductRow;
  changes: string[];
  /** The price of the sale that it is to have. */
  salePrice?: number;
  group?: GroupRow;
  /** The file does not name it, so it counts only if it changes. */
  isLeftover?: boolean;
}

/** An id, and only the columns that change. */
type Patch<Row> = { id: number } & Partial<Row>;

/** What one transaction writes. New rows have their ids already. It is stored as JSON, so times are milliseconds. */
export class Batch {
  newCategories: { id: number; slug: string; name: string }[] = [];
  newGroups: GroupRow[] = [];
  groups: Patch<GroupRow>[] = [];
  /** Groups that lose a product, and go if that was their last. */
  vacatedGroupIds: number[] = [];
  /** Groups that go off sale as a whole. */
  hiddenGroupIds: number[] = [];
  newProducts: ProductRow[] = [];
  products: Patch<ProductRow>[] = [];
  endedSaleIds: number[] = [];
  sales: { id: number; to: number; startsAt: number | null; endsAt: number }[] = [];
  galleries: Gallery[] = [];
  variantPictures: VariantPicture[] = [];
}

export interface ImportOptions {
  dryRun: boolean;
  /** Edits in an export may overwrite values that are newer than the export. */
  overwrite?: boolean;
  /** The file's name, for the history. */
  name?: string;
  createdBy: string;
  timeZone: string;
  databaseUrl: string;
}

export interface VariantValues extends Pick<ProductRow, "sku" | "name" | "options" | "price" | "stock" | "archived"> {
  salePrice?: number;
  category?: string;
  slug?: string;
  optionNames: string[];
}

export interface ChangedVariant extends VariantValues {
  /** “new”, or what changes. */
  changes: string[];
  /** What the shop has now, unless the variant is new. */
  before?: VariantValues;
}

/** What an import would do. Its counts are of variants, and its lists hold only the first entries. */
export interface ImportPreview {
  created: number;
  updated: number;
  unchanged: number;
  skipped: Remark[];
  skippedCount: number;
  /** Edits in an export of values that have also changed in the shop. They need `overwrite`. */
  clashes: Remark[];
  clashCount: number;
  /** Unedited values of an export that have changed in the shop, which keeps its own. */
  stale: Remark[];
  staleCount: number;
  unusedColumns: string[];
  examples: ChangedVariant[];
}

/** A dry run has no id. */
export type PreparedImport = ImportPreview & { id?: number };

/** A product that an undo left in the shop, or left with some of the import's values. */
export type Kept = { id: number; sku: string; reason: string };

export type CatalogImport = typeof catalogImports.$inferSelect & { canUndo: boolean };
export type ListedImport = Omit<CatalogImport, "skipped" | "kept">;
