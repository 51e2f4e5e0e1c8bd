# The bot, a worker, PostgreSQL and Redis. docs/operations.md explains it.
name: commitcard

x-commitcard: &commitcard
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgresql://commitcard:${POSTGRES_PASSWORD:?set it in .env}@postgres/commitcard
    REDIS_URL: redis://redis:6379/0
    # These win over a .env that was written for running without containers.
    COMMITCARD_DATA_DIR: /data
    COMMITCARD_HOST: 0.0.0.0
    COMMITCARD_PORT: "3000"
  volumes:
    - mirrors:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 20s

services:
  bot:
    <<: *commitcard
    command: [serve]
    ports:
      - "127.0.0.1:3000:3000"

  worker:
    <<: *commitcard
    command: [worker]

  postgres:
    image: postgres:15-alpine
    environment:
      POSTGRES_USER: commitcard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets a new database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=commitcard]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    # Nothing here needs keeping. When it is full, cached cards go and the queue stays.
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  mirrors:
  postgres:
