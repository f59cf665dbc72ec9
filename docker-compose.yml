# Varnish, two origins, PostgreSQL and Redis, and with the profile "https" also Caddy. See docs/deploy.md.

x-shop: &shop
  build: { context: ., target: origin }
  init: true
  volumes: ["secrets:/secrets:ro"]
  environment:
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:${PORT:-3000}}
    ORIGIN_URLS: http://origin1:3000,http://origin2:3000
    PURGE_URLS: ${PURGE_URLS:-http://edge:3000}
    # The origins trust the edge. While its port is published on loopback, they trust a TLS proxy on this machine too.
    EDGE_HOST: ${HOST:-127.0.0.1}
    # Passed on if they are set.
    ADMIN_PASSWORD:
    ADMIN_TOKEN:
    CACHE_MEMORY_MB:
    CATALOG_SIZE:
    CDN_API_TOKEN:
    EDGE_MEMORY_MB:
    LOG_LEVEL:
    MAIL_FROM:
    MAIL_TO:
    PAGE_MEMORY_MB:
    PAGE_SWR:
    PAGE_TTL:
    PICTURE_HOSTS:
    PRICE_POLL:
    SHOP_CURRENCY:
    SHOP_TIME_ZONE:
    SMTP_URL:
    STRIPE_API_URL:
    STRIPE_SECRET_KEY:
    STRIPE_WEBHOOK_SECRET:
    TRUSTED_PROXIES:

x-server: &server
  <<: *shop
  restart: unless-stopped
  stop_grace_period: 20s
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 5s
    timeout: 5s
    start_period: 60s

x-origin: &origin
  <<: *server
  command: [serve]
  depends_on:
    setup: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  secrets:
    <<: *shop
    volumes: ["secrets:/secrets"]
    command: [secrets, ., --postgres, "postgres:5432", --redis, "redis:6379"]

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, --jit=off, --random_page_cost=1.1, --shared_buffers=256MB, --work_mem=16MB]
    environment:
      POSTGRES_USER: shop
      POSTGRES_PASSWORD_FILE: /secrets/postgres-password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes: ["postgres:/var/lib/postgresql/data", "secrets:/secrets:ro"]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      # Over TCP: while the image sets the database up, it listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=shop]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    command:
      - sh
      - -c
      - >-
        exec docker-entrypoint.sh redis-server --requirepass "$$(cat /secrets/redis-password)"
        --save "" --maxmemory 256mb --maxmemory-policy allkeys-lru
    volumes: ["secrets:/secrets:ro"]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis-password)" redis-cli ping | grep PONG']
      interval: 2s
      start_period: 30s

  setup:
    <<: *shop
    command: [setup]
    depends_on:
      postgres: { condition: service_healthy }

  origin1: *origin
  origin2: *origin

  edge:
    <<: *server
    build: { context: ., target: edge }
    command: [edge]
    ports: ["${HOST:-127.0.0.1}:${PORT:-3000}:3000"]
    depends_on:
      origin1: { condition: service_healthy }
      origin2: { condition: service_healthy }

  caddy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      PUBLIC_URL:
      SHOP_EDGE: edge:3000
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on:
      edge: { condition: service_healthy }

  backup:
    profiles: [https]
    image: postgres:17-bookworm
    restart: unless-stopped
    init: true
    environment: { PGHOST: postgres, PGUSER: shop }
    working_dir: /backups
    command:
      - sh
      - -c
      - |
        set -e; umask 077; export PGPASSWORD="$$(cat /secrets/postgres-password)"
        while :; do
          if [ -z "$$(find . -name 'cho-pho-*Z.dump' -mmin -1440)" ]; then
            pg_dump --format=custom --no-owner --no-privileges --file=partial
            mv partial "cho-pho-$$(date -u +%FT%H%M%SZ).dump"
            ls -r cho-pho-*Z.dump | tail -n +15 | xargs -r rm
          fi
          sleep 600
        done
    volumes: ["./backups:/backups", "secrets:/secrets:ro"]
    depends_on:
      setup: { condition: service_completed_successfully }

volumes:
  certificates:
  postgres:
  secrets:
