import { registerRequest, welcome } from "@/lib/accounts/entry";
import { signIn, signUp } from "@/lib/auth/sessions";
import { shopperApi } from "@/lib/cart/shopper-api";
import { isForm } from "@/lib/http/api";
import { parseInput } from "@/lib/http/parse";
import { shop } from "@/lib/shop";

export const POST = shopperApi({ pageFor: () => "register", draft: "account" }, async (submission) => {
  const account = parseInput(registerRequest, submission.body);
  const cookies = await signUp(shop(), account).catch((error) => {
    if (!isForm(submission.request) || error.fields?.reason !== "taken") throw error;
    // After a double tap the browser reads only the second answer, so that one has to sign it in.
    return signIn(shop(), "shopper", account).catch(() => Promise.reject(error));
  });
  return welcome(shop(), submission, cookies, 201);
});
