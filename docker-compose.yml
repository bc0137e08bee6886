# The three secrets come from .env and have no default. See docs/docker.md.
x-claimeval: &claimeval
  build: .
  restart: unless-stopped
  init: true
  # A job that is storing its scores is left to finish, which can take longer than the usual 10 s.
  stop_grace_period: 1m
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env}
    CLAIMEVAL_TOKEN: ${CLAIMEVAL_TOKEN:?Set CLAIMEVAL_TOKEN in .env}
    CLAIMEVAL_SEARXNG_URL: http://searxng:8080
    CLAIMEVAL_BROWSER_URL: http://127.0.0.1:7474/browser/
    CLAIMEVAL_REDIS_URL: redis://redis:6379
  volumes:
    - home:/data
    - cache:/cache
  networks: [default, search]
  depends_on:
    neo4j:
      condition: service_healthy
    redis:
      condition: service_started

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env}
      NEO4J_server_memory_heap_max__size: ${CLAIMEVAL_HEAP_MB:-2048}m
      NEO4J_server_memory_pagecache_size: ${CLAIMEVAL_PAGE_CACHE_MB:-1024}m
      NEO4J_db_tx__log_rotation_retention__policy: 512M size
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none';
        object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:* http://127.0.0.1:* ws://localhost:* http://localhost:*
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      # cypher-shell reads the password from the environment, which keeps it out of the process list.
      test: NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell -u neo4j "RETURN 1"
      interval: 15s
      timeout: 30s
      start_period: 2m

  service:
    <<: *claimeval
    command: [claimeval, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      start_period: 1m

  searxng:
    image: searxng/searxng:${SEARXNG_VERSION:-latest}
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?Set SEARXNG_SECRET in .env}
    volumes:
      - ./docker/searxng.yml:/etc/searxng/settings.yml:ro
    # It reads the open web, so it is kept apart from Neo4j and Redis.
    networks: [search]

  redis:
    image: redis:7-alpine
    restart: unless-stopped

  worker:
    <<: *claimeval
    command: [claimeval, worker]

networks:
  search:

volumes:
  neo4j:
  home:
  cache:
