"use client";

import type { ReactNode } from "react";
import { PLAIN_COLOUR } from "@/lib/platform/colour";
import { LOCALES, type Locale } from "@/lib/platform/i18n/locale";
import type { ShopSettings, Words } from "@/lib/platform/shop";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { Check, Field, FieldProblem, Input } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

const LANGUAGES: Record<Locale, string> = { en: "English", vi: "Vietnamese" };

const WORDS: Record<keyof Words, { label: string; hint: string }> = {
  title: { label: "Tagline", hint: "It comes before the shop's name in the home page's title." },
  greeting: { label: "Greeting", hint: "A few words above the headline." },
  headline: { label: "Headline", hint: "Without one, the plain theme shows the shop's name." },
  lead: { label: "Introduction", hint: "A sentence or two under the headline." },
  about: { label: "About the shop", hint: "It is in every footer, and search engines show it." },
};

/** Sends only what was edited, so that it does not undo what another tab has changed. */
export function SettingsForm({ settings, timeZones }: { settings: ShopSettings; timeZones: string[] }): ReactNode {
  const form = useForm(settings);
  const { colour } = form.values;
  const languages = LOCALES.filter((locale) => form.values.languages.includes(locale));

  async function save(): Promise<void> {
    const body = { ...form.edits, languages: form.edits.languages && languages };
    await callAdmin("/api/admin/settings", { method: "PATCH", body });
    await form.leave("/admin/settings?saved=1");
  }

  return (
    <Form form={form} className="panel" onSubmit={save}>
      <div className="columns">
        <Field name="name" label="Name" maxLength={60} required />
        <Field name="theme" label="Theme" options={{ plain: "Plain", market: "Street market" }} />
        <Field name="timeZone" label="Time zone" options={timeZones.map((zone) => [zone, zone.replaceAll("_", " ")])} />
        <div className="field">
          <label htmlFor="colour">Colour</label>
          <div className="row">
            <Input
              name="colour"
              type="color"
              value={colour ?? PLAIN_COLOUR}
              hint={!colour && "The theme's own is in use."}
            />
            {colour && <Button onClick={() => form.set("colour", null)}>Use the theme's</Button>}
          </div>
        </div>
      </div>
      <fieldset className="row" name="languages">
        <legend>Languages</legend>
        {LOCALES.map((locale) => (
          <Check key={locale} name="languages" value={locale} label={LANGUAGES[locale]} />
        ))}
        <FieldProblem name="languages" />
      </fieldset>
      <div className="columns">
        {languages.map((locale) => (
          <fieldset key={locale} className="stack">
            <legend>{`The home page in ${LANGUAGES[locale]}`}</legend>
            {Object.entries(WORDS).map(([name, words]) => (
              <Field
                key={name}
                name={`words.${locale}.${name}`}
                {...words}
                lang={locale}
                maxLength={500}
                placeholder="As in the theme"
              />
            ))}
          </fieldset>
        ))}
      </div>
      <Check name="showCaching" label="Show shoppers the cache badge, the tour and the inspector" />
      <Submit label="Save settings" />
    </Form>
  );
}
