#!/bin/sh
# Puts this checkout online on a Debian machine, or upgrades the shop that is there. See docs/server.md.
set -eu
umask 022
cd "$(dirname "$0")/.."
home=/srv/cho-pho
code=/opt/cho-pho

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

[ "$(id -u)" = 0 ] || fail "run it as root"
if [ -f $home/.env ]; then
  [ $# = 0 ] || fail "the shop's settings are in $home/.env. Change them there, and run this with no arguments"
else
  case ${1:-} in
    '' | *[!A-Za-z0-9.-]*) fail "name the shop's domain first, as in: install.sh shop.example.com CATALOG_SIZE=0" ;;
  esac
  domain=$1
  shift
  for setting; do
    case $setting in [A-Z]*=*) ;; *) fail "$setting is not a setting of the form NAME=value" ;; esac
  done
fi

command -v caddy > /dev/null || packages=caddy
command -v npm > /dev/null || packages="${packages:-} nodejs npm"
if [ -n "${packages:-}" ]; then
  apt-get update -q
  apt-get install -qy --no-install-recommends ca-certificates $packages
fi
node bin/cho-pho.js install-programs

# The shop keeps running from its own folder while the new release is built, and a failed build leaves it alone.
release=$code/releases/$(date +%Y%m%d-%H%M%S)
mkdir -p "$release"
npm pack --silent --pack-destination "$release"
cp package-lock.json "$release"
(cd "$release" && tar -xzf cho-pho-*.tgz --strip-components=1 && rm cho-pho-*.tgz && npm ci --omit=dev --ignore-scripts)

id cho-pho > /dev/null 2>&1 || useradd --system --home-dir $home --shell /usr/sbin/nologin cho-pho
install -d -o cho-pho -g cho-pho -m 700 $home $home/backups
if [ ! -f $home/.env ]; then
  printf '%s\n' "PUBLIC_URL=https://$domain" EDGE=varnish DATA_DIR=data "$@" |
    install -o cho-pho -g cho-pho -m 600 /dev/stdin $home/.env
fi
setting() { node --env-file=$home/.env -p "process.env.$1 || '$2'"; }
url=$(setting PUBLIC_URL '')
edge=127.0.0.1:$(setting PORT 3000)
is_ready() { node -e "fetch('http://$edge/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))" 2> /dev/null; }

# The backup is taken by the old release, before the new one migrates anything.
if [ -d $home/data/postgres ]; then systemctl start cho-pho-backup.service; fi
if [ -L $code/current ] && is_ready; then mv -T $code/current $code/previous; fi
ln -sfn "$release" $code/current
install -m 644 deploy/cho-pho*.service deploy/cho-pho*.timer /etc/systemd/system
systemctl daemon-reload
systemctl enable cho-pho.service
systemctl enable --now cho-pho-backup.timer
systemctl restart cho-pho.service

# Any other sites in Caddy's own file stay as they are.
sed "s|{\$PUBLIC_URL}|$url|; s|{\$SHOP_EDGE:[^}]*}|$edge|" deploy/Caddyfile > /etc/caddy/cho-pho.caddy
grep -qx 'import cho-pho.caddy' /etc/caddy/Caddyfile || printf '\nimport cho-pho.caddy\n' >> /etc/caddy/Caddyfile
systemctl enable caddy.service
systemctl reload-or-restart caddy.service

tries=0
until is_ready; do
  [ $((tries += 1)) -lt 150 ] || fail "the shop has not started. To see why, run: journalctl -u cho-pho"
  sleep 2
done
for old in $code/releases/*; do
  [ "$old" -ef $code/current ] || [ "$old" -ef $code/previous ] || rm -r "$old"
done
echo "The shop is at $url, and its admin at $url/admin. The generated password is in $home/data/secrets.json."
