# What `headwater demo` runs. That command also keeps the ERP database busy; `headwater run` on this file copies it
# as erp.sql leaves it.
name: demo

embedded-kafka: {port: 0}
server: {port: "${DEMO_PORT:-8080}"}

connections:
  erp:
    url: "jdbc:h2:mem:erp;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;INIT=RUNSCRIPT FROM 'classpath:/io/headwater/app/demo/erp.sql'"
  warehouse:
    url: "jdbc:h2:mem:warehouse;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE"

producers:
  erp-producer:
    connection: erp
    tables: [PUBLIC.SALES, PUBLIC.CUSTOMERS, PUBLIC.PRODUCTS]
    topic: "{table}"
    poll: {column: CHANGED_AT, interval: 1s, look-back: 10s}

rules:
  sales-rules:
    from: SALES
    to: SALES_CLEANSED
    steps:
      - set: {COUNTRY: "upper(trim(COUNTRY))", GROSS: "AMOUNT * 1.19"}
      - check: amount is not negative
        that: AMOUNT >= 0
      - filter: STATUS <> 'D'

loaders:
  warehouse-loader:
    connection: warehouse
    topics: [SALES_CLEANSED, CUSTOMERS, PRODUCTS]

feeds:
  sales-feed: {topics: [SALES_CLEANSED]}
