"use client";

import { type ReactNode, useState } from "react";
import type { SettingsEdit } from "@/lib/admin/shop/settings";
import { PLAIN_COLOUR } from "@/lib/platform/colour";
import { LOCALES, type Locale } from "@/lib/platform/i18n/locale";
import { type ShopSettings, WORD_NAMES, type Words } from "@/lib/platform/shop";
import { ErrorNotice, useAction } from "../action";
import { callAdmin } from "../call";
import { ScriptedForm } from "../scripted";

const LANGUAGES: Record<Locale, string> = { en: "English", vi: "Vietnamese" };

const WORDS: Record<keyof Words, [label: string, hint: string]> = {
  title: ["Tagline", "It comes before the shop's name in the home page's title."],
  greeting: ["Greeting", "A few words above the headline."],
  headline: ["Headline", "Without one, the plain theme shows the shop's name."],
  lead: ["Introduction", "A sentence or two under the headline."],
  about: ["About the shop", "It is in every footer, and search engines show it."],
};

/** Sends only what was edited, so that it does not undo what another tab has changed. */
export function SettingsForm({ settings, timeZones }: { settings: ShopSettings; timeZones: string[] }): ReactNode {
  const [edits, setEdits] = useState<SettingsEdit>({});
  const { run, busy, error } = useAction();
  const { name, theme, colour, languages, timeZone, showCaching } = { ...settings, ...edits };
  const edit = (more: SettingsEdit): void => setEdits({ ...edits, ...more });

  async function save(): Promise<void> {
    await callAdmin("/api/admin/settings", { method: "PATCH", body: edits });
    location.assign("/admin/settings?saved=1");
  }

  return (
    <ScriptedForm className="panel" busy={busy} onSubmit={() => run(save)}>
      <div className="columns">
        <label className="field">
          <span>Name</span>
          <input value={name} maxLength={60} required onChange={({ target }) => edit({ name: target.value })} />
        </label>
        <label className="field">
          <span>Theme</span>
          <select value={theme} onChange={({ target }) => edit({ theme: target.value as typeof theme })}>
            <option value="plain">Plain</option>
            <option value="market">Street market</option>
          </select>
        </label>
        <label className="field">
          <span>Time zone</span>
          <select value={timeZone} onChange={({ target }) => edit({ timeZone: target.value })}>
            {timeZones.map((zone) => (
              <option key={zone} value={zone}>
                {zone.replaceAll("_", " ")}
              </option>
            ))}
          </select>
        </label>
        <div className="field">
          <label htmlFor="colour">Colour</label>
          <div className="row">
            <input
              id="colour"
              type="color"
              value={colour ?? PLAIN_COLOUR}
              onChange={({ target }) => edit({ colour: target.value })}
            />
            {colour ? (
              <button className="button quiet small" type="button" onClick={() => edit({ colour: null })}>
                Use the theme's
              </button>
            ) : (
              <small>The theme's own is in use.</small>
            )}
          </div>
        </div>
      </div>
      <fieldset className="row">
        <legend>Languages</legend>
        {LOCALES.map((locale) => (
          <label className="check" key={locale}>
            <input
              type="checkbox"
              checked={languages.includes(locale)}
              onChange={({ target }) =>
                edit({
                  languages: LOCALES.filter((one) => (one === locale ? target.checked : languages.includes(one))),
                })
              }
            />
            {LANGUAGES[locale]}
          </label>
        ))}
      </fieldset>
      <div className="columns">
        {languages.map((locale) => (
          <WordFields
            key={locale}
            locale={locale}
            words={{ ...settings.words[locale], ...edits.words?.[locale] }}
            onEdit={(words) => edit({ words: { ...edits.words, [locale]: { ...edits.words?.[locale], ...words } } })}
          />
        ))}
      </div>
      <label className="check">
        <input type="checkbox" checked={showCaching} onChange={({ target }) => edit({ showCaching: target.checked })} />
        Show shoppers the cache badge, the tour and the inspector
      </label>
      <ErrorNotice error={error} />
      <p>
        <button className="button primary" type="submit">
          Save settings
        </button>
      </p>
    </ScriptedForm>
  );
}

function WordFields({
  locale,
  words,
  onEdit,
}: {
  locale: Locale;
  words: Words;
  onEdit(words: Words): void;
}): ReactNode {
  return (
    <fieldset className="stack">
      <legend>{`The home page in ${LANGUAGES[locale]}`}</legend>
      {WORD_NAMES.map((name) => (
        <label className="field" key={name}>
          <span>{WORDS[name][0]}</span>
          <input
            lang={locale}
            value={words[name] ?? ""}
            maxLength={500}
            placeholder="As in the theme"
            onChange={({ target }) => onEdit({ [name]: target.value })}
          />
          <small>{WORDS[name][1]}</small>
        </label>
      ))}
    </fieldset>
  );
}
