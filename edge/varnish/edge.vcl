# The fixed half of the configuration. generate.ts puts the origins before it, and the subroutines that are called
# here but not defined, which come from the route table. Headers named Edge-* carry notes between subroutines.

sub vcl_recv {
    if (req.restarts > 0) {
        # The fetch failed, so any page that stale-if-error allows will do.
        set req.grace = 1y;
        return (hash);
    }
    unset req.http.Edge-Store;
    unset req.http.Edge-Live;
    call screen;
    if (req.method == "GET" || req.method == "HEAD") {
        call route;
    }
    if (!req.http.Edge-Store) {
        return (pass);
    }
    call drop_personal_headers;
    if (std.healthy(origins.backend())) {
        call limit_grace;
    }
    return (hash);
}

sub control {
    if (std.getenv("PURGE_TOKEN") !~ "." || req.http.Authorization != "Bearer " + std.getenv("PURGE_TOKEN")) {
        return (synth(401, "This needs PURGE_TOKEN as a bearer token."));
    }
    if (req.method != "PURGE") {
        call report_counts;
    }
    if (req.http.Surrogate-Key !~ "\S") {
        return (synth(400, "Name the tags to purge in Surrogate-Key."));
    }
    var.global_set("last purge", "" + req.xid);
    set req.http.Edge-Json = {"{"purged":"} + xkey.purge(req.http.Surrogate-Key) + "}";
    return (synth(200));
}

sub vcl_hash {
    # The shop takes nothing from Host, so one copy serves all of its names.
    hash_data(req.url);
    return (lookup);
}

sub vcl_miss {
    if (req.restarts > 0) {
        return (synth(503));
    }
}

sub vcl_backend_fetch {
    if (bereq.retries == 0) {
        set bereq.backend = origins.backend().resolve();
    }
    # Varnish cannot take a request back from a frozen origin, so those that can be repeated give up early.
    if (bereq.http.Edge-Live) {
        call limit_live_wait;
    } elsif (bereq.method == "GET") {
        set bereq.first_byte_timeout = 15s;
    } else {
        call allow_slow_upload;
    }
    if (!bereq.uncacheable) {
        set bereq.http.Edge-Last-Purge = var.global_get("last purge");
        if (bereq.http.If-None-Match && !bereq.is_bgfetch) {
            set bereq.first_byte_timeout = 3s;
        }
    }
}

sub vcl_backend_response {
    if (bereq.uncacheable) {
        if (bereq.http.Accept-Encoding && beresp.http.Content-Type !~ "json") {
            call compress;
        }
        return (deliver);
    }
    # Delivering an error would replace the stored page, which stale-if-error still needs.
    if (beresp.status >= 500 && (bereq.is_bgfetch || bereq.http.If-None-Match)) {
        return (abandon);
    }
    # An answer that breaks off must become an error, never a short page.
    set beresp.do_stream = false;
    call compress;
    call note_outcome;
    call refuse_unshareable;
    call fence;
    call set_lifetimes;
    set beresp.http.xkey = beresp.http.Surrogate-Key;
    set beresp.storage = storage.catalogue;
    if (bereq.http.Edge-Store == "unbounded") {
        set beresp.storage = storage.unbounded;
    }
    set beresp.http.Edge-Outcome += "; stored";
    return (deliver);
}

sub note_outcome {
    set beresp.http.Edge-Outcome = "fwd=uri-miss";
    if (beresp.was_304) {
        set beresp.http.Edge-Outcome = "fwd=stale; fwd-status=304";
    } elsif (bereq.http.If-None-Match) {
        set beresp.http.Edge-Outcome = "fwd=stale";
    }
}

sub refuse_unshareable {
    if (beresp.status != 200 || beresp.http.Set-Cookie || beresp.http.Vary ~ "\*" ||
        beresp.http.Cache-Control + beresp.http.CDN-Cache-Control ~ "(?i)private|no-store|no-cache" ||
        beresp.http.Cache-Control + beresp.http.CDN-Cache-Control !~ "(?i)max-?age=\d") {
        call deliver_unstored;
    }
}

sub deliver_unstored {
    # For these seconds, requests for the URL go to the origin side by side, and do not queue behind each other.
    set beresp.uncacheable = true;
    set beresp.ttl = 2s;
    set beresp.grace = 0s;
    set beresp.keep = 0s;
    return (deliver);
}

sub fence {
    # xkey cannot purge a page that is still being fetched, and VCL cannot compare lists of tags. So a page is fetched
    # again if any purge arrived during its fetch.
    if (beresp.http.Surrogate-Key && bereq.http.Edge-Last-Purge != var.global_get("last purge")) {
        if (bereq.retries < 2) {
            return (retry);
        }
        call deliver_unstored;
    }
}

sub set_lifetimes {
    var.set("rules", beresp.http.Cache-Control);
    if (beresp.http.CDN-Cache-Control) {
        var.set("rules", beresp.http.CDN-Cache-Control);
        set beresp.ttl = std.duration(regsub(var.get("rules"), ".*max-age=(\d+).*", "\1s"), 0s) - beresp.age;
    }
    set beresp.grace = std.duration(regsub(var.get("rules"), ".*stale-while-revalidate=(\d+).*", "\1s"), 0s);
    var.set_duration("on error", std.duration(regsub(var.get("rules"), ".*stale-if-error=(\d+).*", "\1s"), 0s));
    if (var.get_duration("on error") > beresp.grace) {
        set beresp.grace = var.get_duration("on error");
    }
    # An expired page stays, so that its ETag can renew it without a render.
    set beresp.keep = 1d;
}

sub vcl_backend_error {
    # Varnish refuses to retry once it has begun to send a body, so a post moves on only if it was never received.
    if (bereq.method == "GET" || bereq.method == "HEAD" || bereq.http.Content-Length ~ "[1-9]") {
        call try_next_origin;
    }
    return (abandon);
}

sub vcl_deliver {
    if (!req.http.Edge-Store) {
        call count_bypasses;
        set resp.http.Edge-Outcome = "fwd=bypass";
    } elsif (obj.hits == 0) {
        call count_misses;
    } else {
        call count_hits;
        if (obj.ttl > 0s) {
            set resp.http.Edge-Outcome = "hit; ttl=" + std.integer(duration = obj.ttl + 999ms);
        } elsif (obj.ttl > -1s) {
            set resp.http.Edge-Outcome = "hit; ttl=-1";
        } else {
            set resp.http.Edge-Outcome = "hit; ttl=" + std.integer(duration = obj.ttl);
        }
    }
    if (resp.http.Cache-Status) {
        set resp.http.Cache-Status += ", edge; " + resp.http.Edge-Outcome;
    } else {
        set resp.http.Cache-Status = "edge; " + resp.http.Edge-Outcome;
    }
    if (obj.uncacheable) {
        unset resp.http.Age;
    }
    if (resp.http.Content-Type ~ "^text/html") {
        call add_server_timing;
    }
    unset resp.http.Edge-Outcome;
    unset resp.http.xkey;
    unset resp.http.Via;
    unset resp.http.X-Varnish;
}

sub add_server_timing {
    # A page cannot read its own headers, except for this one. The cache badge shows it.
    set resp.http.Server-Timing = {"cache-status;desc=""} + resp.http.Cache-Status +
        {"", cache-control;desc=""} + resp.http.Cache-Control + {"""};
    if (resp.http.ETag) {
        set resp.http.Server-Timing += ", etag;desc=" + regsub(resp.http.ETag, "^W/", "");
    }
    if (resp.http.Age) {
        set resp.http.Server-Timing += ", age;desc=" + resp.http.Age;
    }
}

sub vcl_synth {
    if (resp.status == 503 && req.http.Edge-Store && req.restarts == 0) {
        return (restart);
    }
    call mark_private;
    set resp.http.Cache-Status = "edge; fwd=bypass";
    unset resp.http.Server;
    unset resp.http.X-Varnish;
    if (resp.status == 200) {
        set resp.http.Content-Type = "application/json";
        set resp.body = req.http.Edge-Json;
        return (deliver);
    }
    var.set("detail", resp.reason);
    if (resp.status == 503) {
        var.set("detail", "No origin answered. A change that you sent may have been made.");
        set resp.http.Retry-After = "1";
    } elsif (resp.status == 401) {
        set resp.http.WWW-Authenticate = "Bearer";
    }
    if (resp.status == 503 && req.http.Edge-Store) {
        call count_misses;
        set resp.http.Cache-Status = "edge; fwd=uri-miss";
    }
    # Setting the status brings back its standard reason.
    set resp.status = resp.status;
    set resp.http.Content-Type = "application/problem+json";
    set resp.body = {"{"type":"about:blank","title":""} + resp.reason + {"","status":"} + resp.status +
        {","detail":""} + var.get("detail") + {"" }"};
    return (deliver);
}
