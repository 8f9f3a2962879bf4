# Copy .env.example to .env and fill it in, with PRIVATE_KEY and POSTGRES_PASSWORD.
# Then: docker compose up --detach --build
name: forge

services:
  forge:
    build:
      context: .
      target: full # or slim, for Node and Python projects with no native code and no services
    restart: unless-stopped
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      FORGE_DATA_DIR: /var/lib/forge
      DATABASE_URL: postgres://forge:${POSTGRES_PASSWORD:?set it in .env}@postgres/forge
    ports:
      # Plain HTTP, so for this machine only: put a TLS proxy in front, or set WEBHOOK_PROXY_URL.
      - 127.0.0.1:${PORT:-3000}:3000
    volumes:
      - data:/var/lib/forge
      # For FORGE_MCP_CONFIG=/etc/forge/mcp.json, and the files that it names:
      # - ./mcp:/etc/forge:ro
    extra_hosts:
      # For a model on this machine: OPENAI_BASE_URL=http://host.docker.internal:11434/v1
      - host.docker.internal:host-gateway
    depends_on:
      postgres:
        condition: service_healthy

    user: "1000:1000"
    init: true
    # bubblewrap needs these three, and no capability. They weaken the container's own boundary.
    security_opt:
      - seccomp=unconfined # to create namespaces
      - apparmor=unconfined # to mount
      - systempaths=unconfined # to mount a fresh /proc

    # For Forge and all its runs together. Raise them with FORGE_CONCURRENCY.
    mem_limit: 8g
    pids_limit: 4096
    stop_grace_period: 1m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: forge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=forge]
      interval: 5s
      start_period: 1m
    mem_limit: 1g
    pids_limit: 512

volumes:
  data:
  postgres:
