import type { ReactNode } from "react";
import { entryUrl, parseNextPage } from "@/lib/accounts/next-page";
import type { Problem } from "@/lib/http/problem";
import { pathTo } from "@/lib/http/routes";
import { ACCOUNT } from "@/lib/i18n/account";
import type { Locale } from "@/lib/i18n/locale";
import { PROBLEM } from "@/lib/i18n/problem";
import { EmptyState } from "./empty-state";
import { PostForm } from "./selling/form";

export function problemText({ status, fields }: Problem, locale: Locale): { title: string; text: string } {
  const t = PROBLEM[locale];
  if (fields.order) return fields.order === "unknown" ? t.orderUnknown : t.orderNotPlaced;
  if (fields.signInFor) return t.signInForOrder;
  if (status >= 500) return status === 503 ? t.busy : t.broken;
  return { 403: t.forbidden, 404: t.missing, 413: t.tooLarge }[status] ?? t.refused;
}

export function ProblemView({ locale, problem }: { locale: Locale; problem: Problem }): ReactNode {
  const t = PROBLEM[locale];
  const { status, message, fields } = problem;
  const { title, text } = problemText(problem, locale);
  // A problem's own message is the APIs' English, and a failed order's is advice for programs.
  const detail = locale === "en" && !fields.order ? `: ${message}` : "";
  return (
    <EmptyState title={title} level={1}>
      <p>{text}</p>
      <p className="small">{`${t.status} ${status}${detail}`}</p>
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
