# docs/deployment.md says how to start it. The variables come from docker/.env.
x-ffleet: &ffleet
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy
  environment:
    FFLEET_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis
    FFLEET_TOKEN: ${FFLEET_TOKEN:?set it in docker/.env}
    FFLEET_HOST: 0.0.0.0
    FFLEET_WEBHOOK_URL: ${FFLEET_WEBHOOK_URL:-}
    FFLEET_WEBHOOK_SECRET: ${FFLEET_WEBHOOK_SECRET:-}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  server:
    <<: *ffleet
    command: [server]
    ports: ["127.0.0.1:4680:4680"]
    # For uploads and links.
    user: ${MEDIA_USER:-1000:1000}
    volumes: ["${MEDIA:?set it in docker/.env}:/media"]

  worker:
    <<: *ffleet
    command: [worker]
    # Outputs belong to this user, who must be able to write to the media folder.
    user: ${MEDIA_USER:-1000:1000}
    volumes: ["${MEDIA:?set it in docker/.env}:/media"]
    # The worker reads this limit, and takes it as its core budget.
    cpus: ${WORKER_CPUS:-2}
    # Without a limit, a worker budgets the share of the host's memory that it has of the cores.
    mem_limit: ${WORKER_MEMORY:-0}
    # Longer than FFLEET_SHUTDOWN_GRACE, so that jobs are handed back before the kill.
    stop_grace_period: 35s

volumes:
  redis:
