# Untested: no Docker engine has run this file. docs/deployment.md explains it.
x-loomworks: &loomworks
  build: .
  restart: unless-stopped
  init: true
  environment:
    LOOMWORKS_URL: https://${LOOMWORKS_HOST:?the public host name}
    LOOMWORKS_SECRET_KEY: ${LOOMWORKS_SECRET_KEY:?50 or more random characters}
    LOOMWORKS_PROXIES: "1"
    DATABASE_URL: postgres://loomworks:${POSTGRES_PASSWORD:?a password of letters and digits}@postgres/loomworks
    REDIS_URL: redis://redis:6379/0
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    ANTHROPIC_BASE_URL: ${ANTHROPIC_BASE_URL:-}
    LOOMWORKS_WRITE_MODEL: ${LOOMWORKS_WRITE_MODEL:-}
    LOOMWORKS_TRUST_MODEL: ${LOOMWORKS_TRUST_MODEL:-}
    LOOMWORKS_MODEL_PATIENCE: ${LOOMWORKS_MODEL_PATIENCE:-}
  volumes: [data:/data, models:/models]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *loomworks
    command: migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *loomworks
    command: run --only web --no-migrate --host 0.0.0.0
  worker:
    <<: *loomworks
    command: run --only worker --no-migrate
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${LOOMWORKS_HOST} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: loomworks
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck: { test: pg_isready -h 127.0.0.1 -U loomworks, interval: 2s, retries: 30 }
    volumes: [database:/var/lib/postgresql/data]
  redis:
    image: redis:7
    restart: unless-stopped

volumes: { data: {}, models: {}, database: {}, certificates: {} }
