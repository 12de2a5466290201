# From the repository's root: docker build -f docker/Dockerfile -t ffleet .
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN node scripts/prepare.mjs
# Only what runs is kept, at the lockfile's versions.
RUN rm -rf node_modules && npx --yes "$(node -p 'require("./package.json").packageManager')" \
  install --prod --frozen-lockfile --ignore-scripts --filter ffleet

FROM node:24-bookworm-slim
# Redis is for `ffleet up` and `ffleet run`, and tini collects the processes that a killed ffmpeg leaves.
# bubblewrap is the sandbox for FFLEET_COMMANDS.
# DRIVERS are further packages, for a GPU.
ARG DRIVERS=
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates ffmpeg redis-server tini $DRIVERS \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data /media
COPY --from=build /app/package.json /app/docker/healthcheck.mjs /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/cli.js && ln -s /app/dist/cli.js /usr/local/bin/ffleet

ENV NODE_ENV=production FFLEET_DATA=/data FFLEET_SCRATCH=/var/tmp FFLEET_ROOTS=media=/media FFLEET_METRICS_PORT=4681
USER node
# ffleet reads the .env of its working folder, so that must not be one which others write to.
WORKDIR /data
EXPOSE 4680 4681
HEALTHCHECK --interval=15s --timeout=10s --start-period=20s CMD ["node", "/app/healthcheck.mjs"]
ENTRYPOINT ["tini", "--", "ffleet"]
CMD ["up"]
