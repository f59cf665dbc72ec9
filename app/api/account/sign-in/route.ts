import { shopperApi } from "@/app/_handlers/shopper-api";
import { signInRequest, welcome } from "@/app/api/account/entry";
import { signIn } from "@/lib/accounts/sessions";
import { parseInput } from "@/lib/platform/http/parse";

export const POST = shopperApi({ pageFor: () => "signIn", draft: "account" }, async (submission, { accounts }) => {
  const cookies = await signIn(accounts, "shopper", parseInput(signInRequest, submission.body));
  return welcome(submission, cookies, { isNew: false });
});
