import { eq } from "drizzle-orm";
import { z } from "zod";
import { orm } from "@/db/orm";
import { carts, discounts } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { throttled } from "@/lib/accounts/throttle";
import { parseInput } from "@/lib/platform/http/parse";
import type { Problem } from "@/lib/platform/http/problem";
import type { Stores } from "@/lib/platform/stores";
import { lockCart } from "../cart/edit";
import { type Cart, readCart } from "../cart/read";
import { isMendable, refusal } from "../cart/refusal";
import { explainCode } from "./messages";

export const MAX_CODE_LENGTH = 40;

/** A code in its one spelling. Text that is copied from a mail or a chat can bring spaces and invisible marks. */
export const typedCode: z.ZodString = z.string("must be text").overwrite((text) =>
  text
    .replace(/[\s\p{Format}]/gu, "")
    .toUpperCase()
    .normalize("NFKC"),
);

/**
 * Puts a code in a cart, in place of any other, or with an empty text takes it out. A refusal changes nothing.
 * With `mayWait`, a code that needs other goods is kept until the cart has them. An empty cart always keeps it.
 */
export async function enterCode(
  { sql, writer }: Pick<Stores, "sql" | "writer">,
  owner: string,
  typed: unknown,
  { mayWait = false } = {},
): Promise<Cart> {
  const { code } = parseInput(z.object({ code: typedCode }), { code: typed });
  if (code) {
    await throttled(sql, { realm: "discount", email: owner }, async () => {
      if (await orm(sql).$count(discounts, eq(discounts.code, code))) return;
      throw codeRefusal({ text: code.slice(0, MAX_CODE_LENGTH), problem: "codeUnknown", minTotal: 0 });
    });
  }
  return transaction(writer, async (tx) => {
    await lockCart(tx, owner);
    await orm(tx).update(carts).set({ discountCode: code }).where(eq(carts.owner, owner));
    const cart = await readCart(tx, owner);
    const problem = cart.code?.problem;
    const waits = isMendable(problem) && (mayWait || cart.lines.length === 0);
    if (cart.code && problem && !waits) throw codeRefusal({ ...cart.code, problem });
    return cart;
  });
}

/** Applies the code field and the Remove button of a posted cart, and says whether it had either. */
export async function applyTypedCode(stores: Stores, owner: string, form: Record<string, unknown>): Promise<boolean> {
  const code = String(form.code ?? "").trim();
  if (!owner || !(code || form.removeCode)) return false;
  await enterCode(stores, owner, form.removeCode ? "" : code, { mayWait: true });
  return true;
}

function codeRefusal(code: Required<NonNullable<Cart["code"]>>): Problem {
  return refusal(code.problem === "codeUnknown" ? 404 : 409, code.problem, explainCode(code, "en"), {
    code: code.text,
  });
}
