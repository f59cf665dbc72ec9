#!/bin/sh
# Chromium heeds only its last --disable-features, so this joins Playwright's list and ours.
for argument; do
  case $argument in --disable-features=*) features="$features,${argument#*=}" ;; esac
done
exec "$CHROMIUM_PATH" "$@" "--disable-features=${features#,}"
