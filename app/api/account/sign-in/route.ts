import { signInRequest, welcome } from "@/lib/accounts/entry";
import { signIn } from "@/lib/auth/sessions";
import { shopperApi } from "@/lib/cart/shopper-api";
import { parseInput } from "@/lib/http/parse";
import { shop } from "@/lib/shop";

export const POST = shopperApi({ pageFor: () => "signIn", draft: "account" }, async (submission) => {
  const cookies = await signIn(shop(), "shopper", parseInput(signInRequest, submission.body));
  return welcome(shop(), submission, cookies, 200);
});
