import { shopperApi } from "@/app/_handlers/shopper-api";
import { signInRequest, welcome } from "@/app/api/account/entry";
import { signIn } from "@/lib/accounts/sessions";
import { services } from "@/lib/origin/services";
import { parseInput } from "@/lib/platform/http/parse";

export const POST = shopperApi({ pageFor: () => "signIn", draft: "account" }, async (submission) => {
  const cookies = await signIn(services().accounts, "shopper", parseInput(signInRequest, submission.body));
  return welcome(submission, cookies, { isNew: false });
});
