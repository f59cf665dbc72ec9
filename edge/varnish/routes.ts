import { isPublic } from "@cho-pho/cache/policy";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { patternSource, ROUTES, type Route } from "@/lib/routes";

const ALL = Object.values<Route>(ROUTES);

function matches(routes: readonly Route[]): string {
  const patterns = routes.flatMap((route) => LOCALES.flatMap((locale) => route[locale] ?? []));
  return `req.url ~ "^(?:${patterns.map(patternSource).join("|")})(?:\\?|$)"`;
}

function keepParameter(name: string): string {
  return String.raw`
    if (var.get("given") ~ "&${name}=") {
        var.set("value", regsub(var.get("given"), "^.*?&${name}(?:=([^&]*)|(?=&)).*", "\1"));
        if (var.get("value") != "") {
            var.set("used", var.get("used") + "&${name}=" + var.get("value"));
        }
    }`;
}

/**
 * The VCL form of `normalQuery`. VCL cannot decode a URL, so two spellings of a value stay two cache keys, except that
 * `%20` becomes `+`.
 */
function keepParameters(names: readonly string[]): string {
  return String.raw`
    var.set("given", regsuball(regsub(req.url, "^[^?]*\?{0,2}", "&"), "%20", "+"));
    var.set("used", "");${names.map(keepParameter).join("")}
    set req.url = regsub(req.url, "\?.*", "") + regsub(var.get("used"), "^&", "?");`;
}

/** `sub route`: marks live and cached requests, and cuts the URL of a cached one down to its key. */
export function routeVcl(): string {
  const cached = ALL.filter(({ policy }) => isPublic(policy));
  const kindOf = ({ query = [], unbounded }: Route): string => `${unbounded} ${query}`;
  const kinds = [...new Map(cached.map((route) => [kindOf(route), route])).values()];

  const branches = kinds.map(
    (kind, index) => ` elsif (${matches(cached.filter((route) => kindOf(route) === kindOf(kind)))}) {
        set req.http.Edge-Store = "${kind.unbounded ? "unbounded" : "catalogue"}";
        if (req.url ~ "\\?") {
            call keep_parameters_${index};
        }
    }`,
  );
  return `
sub route {
    if (${matches(ALL.filter(({ policy }) => policy === "live"))}) {
        set req.http.Edge-Live = "1";
    }${branches.join("")}
}
${kinds.map(({ query = [] }, index) => `\nsub keep_parameters_${index} {${keepParameters(query)}\n}\n`).join("")}`;
}
