# Three NATS servers, two nodes and a replay of the demo. Set the four passwords first: see docs/security.md.
name: tranche

# The single quotes inside the values are for NATS, which would otherwise read a password as a number or cut it short.
x-nats-environment: &nats-environment
  NATS_LISTEN: "'0.0.0.0:4222'"
  NATS_ROUTE_LISTEN: "'0.0.0.0:6222'"
  NATS_MONITOR: "'127.0.0.1:8222'"
  NATS_STORE: "'/data'"
  NATS_STORAGE_LIMIT: 30GB
  NATS_ROUTES: >-
    ['nats://route:${TRANCHE_ROUTE_PASSWORD:?see docs/security.md}@nats-1:6222',
    'nats://route:${TRANCHE_ROUTE_PASSWORD:?see docs/security.md}@nats-2:6222',
    'nats://route:${TRANCHE_ROUTE_PASSWORD:?see docs/security.md}@nats-3:6222']
  TRANCHE_ROUTE_PASSWORD: "'${TRANCHE_ROUTE_PASSWORD:?see docs/security.md}'"
  TRANCHE_NODE_PASSWORD: "'${TRANCHE_NODE_PASSWORD:?see docs/security.md}'"
  TRANCHE_TRADER_PASSWORD: "'${TRANCHE_TRADER_PASSWORD:?see docs/security.md}'"
  TRANCHE_VIEWER_PASSWORD: "'${TRANCHE_VIEWER_PASSWORD:?see docs/security.md}'"

x-nats: &nats
  image: nats:2.15.3-alpine
  command: [--config, /etc/tranche/cluster.conf]
  restart: unless-stopped
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']
    interval: 5s
    start_period: 60s

x-tranche: &tranche
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  environment:
    # Without a login, the nodes serve no console.
    TRANCHE_CONSOLE_TRADERS: ${TRANCHE_CONSOLE_TRADERS:-}
    TRANCHE_CONSOLE_VIEWERS: ${TRANCHE_CONSOLE_VIEWERS:-}
    NATS_USER: node
    NATS_PASSWORD: ${TRANCHE_NODE_PASSWORD:?see docs/security.md}

x-servers: &servers nats://nats-1:4222,nats://nats-2:4222,nats://nats-3:4222

x-node: &node
  <<: *tranche
  command: [node, --servers, *servers, --replicas, '3', --http-host, 0.0.0.0, --http-port, '8080']
  restart: unless-stopped
  depends_on:
    nats-1: { condition: service_healthy }
    nats-2: { condition: service_healthy }
    nats-3: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 5s
    start_period: 60s

services:
  nats-1:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-1 }
    ports: ['127.0.0.1:4222:4222']
    volumes: ['./infra/nats:/etc/tranche:ro', 'nats-1:/data']
  nats-2:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-2 }
    ports: ['127.0.0.1:4223:4222']
    volumes: ['./infra/nats:/etc/tranche:ro', 'nats-2:/data']
  nats-3:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-3 }
    ports: ['127.0.0.1:4224:4222']
    volumes: ['./infra/nats:/etc/tranche:ro', 'nats-3:/data']
  node-1:
    <<: *node
    ports: ['127.0.0.1:8081:8080']
  node-2:
    <<: *node
    ports: ['127.0.0.1:8082:8080']
  replay:
    <<: *tranche
    command: [replay, examples/demo/scenario.yaml, --servers, *servers]
    restart: on-failure:5
    depends_on:
      node-1: { condition: service_healthy }
      node-2: { condition: service_healthy }

volumes:
  nats-1:
  nats-2:
  nats-3:
