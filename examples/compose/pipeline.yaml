# What docker-compose.yml runs: shop.sales, through a rule service, into the database warehouse.
# It has not been run under Docker. To change a row and see it arrive:
#
#   docker compose exec postgres psql -U headwater shop -c "UPDATE sales SET status = 'open' WHERE id = 5"
#   docker compose exec postgres psql -U headwater warehouse -c "TABLE sales"
name: compose

kafka:
  bootstrap.servers: kafka:19092
schema-registry: built-in

server:
  host: 0.0.0.0
  port: 8080
  tokens:
    - {token: "${HEADWATER_TOKEN}", rights: [lineage, data, admin]}

connections:
  shop: {url: "jdbc:postgresql://postgres:5432/shop", user: headwater, password: "${DATABASE_PASSWORD}"}
  warehouse: {url: "jdbc:postgresql://postgres:5432/warehouse", user: headwater, password: "${DATABASE_PASSWORD}"}

producers:
  shop-producer:
    connection: shop
    tables: [public.sales]

rules:
  sales-rules:
    from: shop.public.sales
    to: sales_cleansed
    steps:
      - set: {country: "upper(trim(country))"}
      - check: amount is not negative
        that: amount >= 0
      - filter: status <> 'draft'

loaders:
  warehouse-loader:
    connection: warehouse
    topics: [sales_cleansed]
