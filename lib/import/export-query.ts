import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { galleryJson, variantPictureUrl } from "@/lib/admin/pictures/urls";

export interface ExportedVariant {
  id: number;
  /** Seconds. With the id, it tells this shop's variant from another shop's. */
  createdAt: number;
  position: number;
  sku: string;
  options: string[];
  stock: number | null;
  price: number;
  listPrice: number;
  picture: string | null;
  archived: boolean;
  /** Archived apart from its product. Shopify's format cannot say so, and an export leaves it out. */
  isRemoved: boolean;
}

export interface ExportedProduct {
  handle: string;
  hasGroup: boolean;
  name: string;
  description: string;
  category: string;
  archived: boolean;
  optionNames: string[];
  pictures: { url: string; alt: string }[];
  variants: ExportedVariant[];
}

/** The products whose first variant has one of these ids, as an export shows them. */
export async function loadExported(sql: Queryable, ids: Fragment, publicUrl = ""): Promise<ExportedProduct[]> {
  const products = await sql<ExportedProduct[]>`
    SELECT g.id IS NOT NULL AS has_group, coalesce(g.option_names, '{}') AS option_names, lead.description, lead.archived,
      c.name AS category, CASE WHEN cardinality(g.option_names) > 0 THEN g.name ELSE lead.name END AS name,
      coalesce(
        g.slug,
        'product-' || first.id || coalesce((SELECT '-' || first.id FROM product_groups WHERE slug = 'product-' || first.id), '')
      ) AS handle,
      CASE WHEN g.id IS NULL THEN '[]' ELSE ${galleryJson(sql, sql`g.id`, publicUrl)} END AS pictures,
      (
        SELECT json_agg(json_build_object(
          'id', p.id, 'createdAt', extract(epoch FROM p.created_at), 'position', p.position, 'sku', p.sku, 'options', p.options,
          'stock', p.stock, 'price', offer.price, 'listPrice', p.price, 'picture', ${variantPictureUrl(sql, publicUrl)},
          'archived', p.archived, 'isRemoved', p.archived AND (NOT lead.archived OR p.archived_alone > lead.archived_alone)
        ) ORDER BY p.position, p.id)
        FROM products p, price_at(p.id, p.price, now()) AS offer
        WHERE p.id = first.id OR p.group_id = first.group_id
      ) AS variants
    FROM (
      SELECT id, group_id FROM products p
      WHERE id = ANY(${ids}) AND (group_id IS NULL OR id = (SELECT min(id + 0) FROM products WHERE group_id = p.group_id))
    ) AS first
    LEFT JOIN LATERAL (SELECT * FROM product_groups WHERE id = first.group_id LIMIT 1) AS g ON true,
    LATERAL (
      SELECT * FROM products WHERE id = first.id OR group_id = first.group_id
      ORDER BY archived, archived AND archived_alone, position, id LIMIT 1
    ) AS lead
    JOIN categories c ON c.id = lead.category_id
    ORDER BY first.id`;
  return products.map((product) => (product.hasGroup ? product : withOwnPictureAsGallery(product)));
}

/** A product without a group has no gallery, and its own picture takes that place. */
function withOwnPictureAsGallery(product: ExportedProduct): ExportedProduct {
  const pictures = product.variants.flatMap(({ picture }) => (picture ? { url: picture, alt: "" } : []));
  return { ...product, pictures, variants: product.variants.map((variant) => ({ ...variant, picture: null })) };
}
