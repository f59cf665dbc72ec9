import { shopperApi } from "@/app/_handlers/shopper-api";
import { registerRequest, welcome } from "@/app/api/account/entry";
import { signIn, signUp } from "@/lib/accounts/sessions";
import { isForm } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";

export const POST = shopperApi({ pageFor: () => "register", draft: "account" }, async (submission, { accounts }) => {
  const account = parseInput(registerRequest, submission.body);
  const cookies = await signUp(accounts, account).catch((error) => {
    if (!isForm(submission.request) || error.fields?.reason !== "taken") throw error;
    // After a double tap the browser reads only the second answer, so that one has to sign it in.
    return signIn(accounts, "shopper", account).catch(() => Promise.reject(error));
  });
  return welcome(submission, cookies, { isNew: true });
});
