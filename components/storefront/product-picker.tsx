import type { ReactNode } from "react";
import type { Option } from "@/lib/catalog/views";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import { PriceTag } from "./price-tag";

/** The price API takes 200 ids at once, so the later choices of a longer option are not marked as sold out. */
const MARKED_CHOICES = 60;

/**
 * Each choice is a link to a variant's own cached page, so the choice is in the URL and needs no script. It holds that
 * variant's price tag, which the styles hide and read "sold out" from.
 */
export function ProductPicker({ options, locale }: { options: Option[]; locale: Locale }): ReactNode {
  return (
    <div className="picker" id="options">
      {options.map(({ name, value: chosen, choices }) => (
        <nav key={name} aria-label={name}>
          <p className="small">
            <b>{name}</b> <span className="muted">{chosen}</span>
          </p>
          <div className="chips">
            {choices.map(({ value, id, changesOthers }, index) => (
              <a
                key={value}
                href={`${pathTo("product", locale, id)}#options`}
                {...(value === chosen && { "aria-current": true })}
                {...(changesOthers && { className: "changes-others" })}
              >
                {value}
                {index < MARKED_CHOICES && <PriceTag id={id} />}
              </a>
            ))}
          </div>
        </nav>
      ))}
    </div>
  );
}
