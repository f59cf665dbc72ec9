vcl 4.1;

import directors;
import std;
import xkey;

backend one { .host = "127.0.0.1"; .port = "3001"; }
backend two { .host = "127.0.0.1"; .port = "3002"; }
backend three { .host = "127.0.0.1"; .port = "3003"; }

sub vcl_init {
    new instances = directors.round_robin();
    instances.add_backend(one);
    instances.add_backend(two);
    instances.add_backend(three);
}

sub vcl_recv {
    if (req.method == "PURGE") {
        if (std.getenv("PURGE_TOKEN") !~ "." || req.http.Authorization != "Bearer " + std.getenv("PURGE_TOKEN")) {
            return (synth(401));
        }
        set req.http.Purged = xkey.purge(req.http.Surrogate-Key);
        return (synth(200));
    }
    set req.backend_hint = instances.backend();
    # The blog reads no cookie, and Varnish would not cache for a browser that sends one.
    unset req.http.Cookie;
}

sub vcl_backend_response {
    set beresp.http.xkey = beresp.http.Surrogate-Key;
    set beresp.http.Rendered-By = beresp.backend;
    if (!beresp.http.Cache-Control) {
        set beresp.ttl = 0s;
    }
}

sub vcl_deliver {
    unset resp.http.xkey;
    if (obj.hits > 0) {
        set resp.http.Cache-Status = "varnish; hit";
    } else {
        set resp.http.Cache-Status = "varnish; fwd=miss";
    }
    # No purge reaches a browser, so it must ask each time, and may not show a stale page meanwhile.
    if (resp.http.Surrogate-Key && resp.http.Cache-Control ~ "s-maxage") {
        set resp.http.Cache-Control = "no-cache";
    }
}

sub vcl_synth {
    # The library counts a purge as done only if the answer is JSON.
    if (req.method == "PURGE" && resp.status == 200) {
        set resp.http.Content-Type = "application/json";
        set resp.body = {"{"purged":"} + req.http.Purged + "}";
        return (deliver);
    }
}
