# Kafka, PostgreSQL, MariaDB and Headwater running examples/compose/pipeline.yaml:
#
#   export HEADWATER_TOKEN=$(openssl rand -hex 16)
#   docker compose up --build
#
# The UI is then at http://localhost:8080, and that token opens it. Every port is published on 127.0.0.1 only.
# This file passes `docker compose config`. It has not been run.
name: headwater

services:
  headwater:
    build: .
    environment:
      HEADWATER_TOKEN:
      DATABASE_PASSWORD: &password ${DATABASE_PASSWORD:-headwater}
      JAVA_OPTS: -Xmx512m
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ./examples/compose/pipeline.yaml:/etc/headwater/pipeline.yaml:ro
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: COMPOSE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: COMPOSE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: COMPOSE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no replica, an acknowledged record must already be on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: /opt/kafka/bin/kafka-cluster.sh cluster-id --bootstrap-server localhost:19092
      interval: 10s
      timeout: 30s
      retries: 12

  postgres:
    image: postgres:17
    command: postgres -c wal_level=logical
    environment:
      POSTGRES_USER: headwater
      POSTGRES_PASSWORD: *password
      POSTGRES_DB: shop
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - ./examples/compose/postgres.sql:/docker-entrypoint-initdb.d/shop.sql:ro
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, which the server opens only once the sample data is in.
      test: pg_isready --host 127.0.0.1 --username headwater --dbname shop
      interval: 2s
      retries: 60

  # Logs whole rows, as capture needs. The example pipeline does not use it.
  mariadb:
    image: mariadb:11.4
    command: --server-id=1 --log-bin=binlog --binlog-format=ROW --binlog-row-image=FULL --binlog-row-metadata=FULL
    environment:
      MARIADB_ROOT_PASSWORD: *password
      MARIADB_DATABASE: shop
    ports:
      - 127.0.0.1:3306:3306
    volumes:
      - mariadb:/var/lib/mysql
    healthcheck:
      test: healthcheck.sh --connect --innodb_initialized
      interval: 2s
      retries: 60

  # Only with `--profile oracle`. Ready to be captured, as docs/oracle.md has it.
  oracle:
    profiles: [oracle]
    image: gvenzl/oracle-free:23
    environment:
      ORACLE_PASSWORD: *password
    ports:
      - 127.0.0.1:1521:1521
    volumes:
      - ./examples/compose/oracle.sh:/container-entrypoint-initdb.d/capture.sh:ro
      - oracle:/opt/oracle/oradata
    healthcheck:
      test: healthcheck.sh
      interval: 10s
      retries: 60

volumes:
  kafka:
  postgres:
  mariadb:
  oracle:
