import type { ReactNode } from "react";
import { entryUrl, parseNextPage } from "@/lib/accounts/next-page";
import type { Problem } from "@/lib/platform/http/problem";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PROBLEM } from "@/lib/platform/i18n/problem";
import { pathTo } from "@/lib/routes";
import { EmptyState } from "./empty-state";
import { themed } from "./frame/themed";
import { PostForm } from "./selling/form";

export function problemText({ status, fields }: Problem, locale: Locale): { title: string; text: string } {
  const t = themed(PROBLEM, locale);
  if (fields.order) return fields.order === "unknown" ? t.orderUnknown : t.orderNotPlaced;
  if (fields.signInFor) return t.signInForOrder;
  if (status >= 500) return status === 503 ? t.busy : t.broken;
  return { 403: t.forbidden, 404: t.missing, 413: t.tooLarge }[status] ?? t.refused;
}

/** A problem's own message is the APIs' English, and a failed order's is advice for programs. */
function detailOf({ message, fields }: Problem, locale: Locale): string {
  if (locale === "en") return fields.order ? "" : message;
  const names = ((fields.errors ?? []) as { field: string }[]).map(({ field }) => field).join(", ");
  return names && PROBLEM[locale].badFields(names);
}

export function ProblemView({ locale, problem }: { locale: Locale; problem: Problem }): ReactNode {
  const t = themed(PROBLEM, locale);
  const { status, fields } = problem;
  const { title, text } = problemText(problem, locale);
  const detail = detailOf(problem, locale);
  return (
    <EmptyState title={title} level={1}>
      <p>{text}</p>
      <p className="small">{`${t.status} ${status}${detail && `: ${detail}`}`}</p>
      {Boolean(fields.form) && (
        <PostForm action="/api/checkout" locale={locale} send={fields.form as Record<string, string>}>
          <button className="button primary" type="submit">
            {t.sendAgain}
          </button>
        </PostForm>
      )}
      {Boolean(fields.signInFor) && (
        <a className="button primary" href={entryUrl("signIn", locale, parseNextPage(fields.signInFor))}>
          {ACCOUNT[locale].signIn}
        </a>
      )}
      <a className={`button ${fields.form || fields.signInFor ? "quiet" : "primary"}`} href={pathTo("home", locale)}>
        {t.home}
      </a>
    </EmptyState>
  );
}
