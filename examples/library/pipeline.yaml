# Loads what Prices.java writes.
name: prices
kafka: {bootstrap.servers: "${KAFKA:-localhost:9092}"}
schema-registry: built-in
connections:
  warehouse: {url: "${WAREHOUSE_URL}", user: "${WAREHOUSE_USER}", password: "${WAREHOUSE_PASSWORD:-}"}
loaders:
  price-loader: {connection: warehouse, topics: [prices], metadata-columns: false}
