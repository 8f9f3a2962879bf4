# The sandbox does not start in a default container: run this image with compose.yaml's options.
FROM node:26-bookworm-slim AS base

FROM node:22-bookworm-slim AS node22
FROM node:24-bookworm-slim AS node24
FROM python:3.13-slim-bookworm AS python313
FROM golang:1-bookworm AS go
FROM gradle:8-jdk17 AS gradle

FROM rust:1-slim-bookworm AS rust
RUN rustup component add clippy rustfmt

FROM base AS build
WORKDIR /opt/forge
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json app.yml LICENSE ./
COPY assets assets
COPY src src
RUN npm run build \
  && chmod +x dist/cli/main.js \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -r src tsconfig.json

FROM base AS slim

# Debian withdraws superseded versions, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bash bubblewrap ca-certificates git python3 python3-venv tini util-linux \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /var/lib/forge \
  && ln -s /opt/forge/dist/cli/main.js /usr/local/bin/forge

# The other LTS lines, for projects that ask for one. More toolchains go beside them.
COPY --from=node22 /usr/local /opt/toolchains/node22
COPY --from=node24 /usr/local /opt/toolchains/node24

# Outside /usr, like the data, so that no sandboxed command sees it.
COPY --from=build /opt/forge /opt/forge

ENV HOST=0.0.0.0 PORT=3000 FORGE_DATA_DIR=/var/lib/forge FORGE_TOOLCHAINS=/opt/toolchains
# The base image's "node" user.
USER 1000:1000
WORKDIR /var/lib/forge
VOLUME /var/lib/forge
EXPOSE 3000

# `forge start --role worker` serves nothing: turn this off for it.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((it) => process.exit(it.ok ? 0 : 1))"]

# With -s, tini also reaps when the engine's own init is process 1.
ENTRYPOINT ["tini", "-s", "--", "forge"]
CMD ["start"]

# With a compiler, every ecosystem's toolchain and the services: docker build --target full .
FROM slim AS full
USER root

# Sandboxed commands see /usr, so add here what else your projects need to build.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    build-essential cmake curl libpq-dev libssl-dev pkg-config python3-dev \
    bundler default-jdk-headless maven ruby-dev \
    postgresql redis-server \
  && rm -rf /var/lib/apt/lists/*

# Debian's own are too old for most projects.
COPY --from=python313 /usr/local /opt/toolchains/python313
COPY --from=go /usr/local/go /opt/toolchains/go
COPY --from=gradle /opt/gradle /opt/toolchains/gradle
COPY --from=rust /usr/local/rustup/toolchains /opt/toolchains
USER 1000:1000

# The last stage is what a build with no target makes.
FROM slim
