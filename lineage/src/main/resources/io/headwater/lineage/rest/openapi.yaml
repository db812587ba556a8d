openapi: 3.1.0
info:
  title: Headwater
  version: "1"
  description: >-
    Lineage and steering of Kafka pipelines. Times are RFC 3339 in UTC. A property that is not required is left out
    when it is unknown or empty, and is never null. Errors are RFC 9457 problem documents; every question gets a 503 until the
    server has read the metadata topic. If the server has tokens, each operation needs the right that its `security`
    names.
servers: [{url: /api/v1}]
security: [{token: [lineage]}]

paths:
  /overview:
    get:
      operationId: overview
      summary: The estate at a glance
      responses:
        "200": {description: The overview, content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /search:
    get:
      operationId: search
      summary: Finds nodes by name, column, host, owner or tag, in any letter case
      description: An exact name comes first. An empty query matches every name.
      parameters:
        - {name: q, in: query, schema: {type: string, maxLength: 1000}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/Kind"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 20}}
        - {$ref: "#/components/parameters/at"}
      responses:
        "200": {description: The best matches, content: {application/json: {schema: {$ref: "#/components/schemas/SearchResults"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: node
      summary: All that is known of one node
      parameters: [{$ref: "#/components/parameters/at"}]
      responses:
        "200": {description: The node, content: {application/json: {schema: {$ref: "#/components/schemas/NodeDetails"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: retire
      security: [{token: [admin]}]
      summary: Retires a node. History keeps it, and a newer declaration brings it back
      responses:
        "204": {description: Retired}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}/lineage:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: lineage
      summary: What feeds a node and what it feeds, nearest first
      description: >-
        A walk passes a service along its declared input-output pairs only, and never turns round, so siblings are
        left out. To expand a node, walk from it and merge the replies; `via` keeps a service's walk to one pair.
      parameters:
        - {name: direction, in: query, schema: {enum: [upstream, downstream, both], default: both}}
        - {name: depth, in: query, description: "Services passed. Without it, any depth", schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, description: Most nodes in the reply, schema: {type: integer, minimum: 1, maximum: 200000, default: 500}}
        - {name: column, in: query, description: Follow this column of a dataset only, schema: {type: string}}
        - {name: fanout, in: query, description: Most neighbours taken from any one node. A column's walk ignores it, schema: {type: integer, minimum: 1}}
        - {name: filters, in: query, description: "With `column`, also follow columns that only decide which rows pass", schema: {type: boolean, default: false}}
        - {name: columns, in: query, description: Include all column edges between the nodes, schema: {type: boolean, default: false}}
        - {name: via, in: query, description: "From a service, the id of the dataset by which it was reached", schema: {type: string}}
        - {name: internal, in: query, description: Include the repartition and changelog topics of Streams apps, schema: {type: boolean, default: false}}
        - {$ref: "#/components/parameters/at"}
        - {name: since, in: query, description: "Also include what was there at this earlier time, and set `change` on what differs", schema: {type: string, format: date-time}}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        default: {$ref: "#/components/responses/Problem"}
  /graph:
    get:
      operationId: graph
      summary: The whole graph, or one pipeline of the overview
      parameters:
        - {name: pipeline, in: query, description: A pipeline's name, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200000, default: 500}}
        - {name: columns, in: query, description: Include all column edges, schema: {type: boolean, default: false}}
        - {name: internal, in: query, schema: {type: boolean, default: false}}
        - {$ref: "#/components/parameters/at"}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}/impact:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: impact
      summary: All that a column, dataset or service feeds, at any depth
      parameters:
        - {name: column, in: query, schema: {type: string}}
        - {name: drop, in: query, description: Judge dropping the column or dataset, schema: {type: boolean}}
        - {name: type, in: query, description: Judge changing the column to this SQL type, schema: {type: string}}
        - {$ref: "#/components/parameters/at"}
        - {name: format, in: query, schema: {enum: [json, csv], default: json}}
      responses:
        "200": {$ref: "#/components/responses/Impact"}
        default: {$ref: "#/components/responses/Problem"}
  /hosts/{name}/impact:
    get:
      operationId: hostImpact
      summary: The services and datasets on a host, and all that they feed
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: format, in: query, schema: {enum: [json, csv], default: json}}
      responses:
        "200": {$ref: "#/components/responses/Impact"}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}/schemas:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: schemas
      summary: A dataset's schema versions, oldest first
      responses:
        "200": {description: The versions, content: {application/json: {schema: {$ref: "#/components/schemas/SchemaVersions"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}/series:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: series
      summary: A service's rate and lag at its last 120 heartbeats, oldest first
      responses:
        "200": {description: The points, content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{id}/trace:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: trace
      security: [{token: [data]}]
      summary: One row's way from its source, through each rule's verdict, to this table or topic and beyond
      parameters:
        - {name: key, in: query, required: true, description: "As in `42`, `42,a`, `shop=a,id=42` or `[42,\"a\"]`", schema: {type: string}}
        - {name: limit, in: query, description: Most changes of the row, schema: {type: integer, minimum: 1, maximum: 100, default: 10}}
      responses:
        "200": {description: The row's changes, content: {application/json: {schema: {$ref: "#/components/schemas/Trace"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /services:
    get:
      operationId: services
      summary: State, rate, lag and last error of each service, by name
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200000, default: 1000}}
      responses:
        "200": {description: The services, content: {application/json: {schema: {$ref: "#/components/schemas/Services"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /services/{id}/pause:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: pause
      security: [{token: [admin]}]
      summary: Pauses a producer, rule service or loader, on whatever host it runs
      responses:
        "200": {$ref: "#/components/responses/Steered"}
        "202": {$ref: "#/components/responses/Steered"}
        default: {$ref: "#/components/responses/Problem"}
  /services/{id}/resume:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resume
      security: [{token: [admin]}]
      summary: Lets a paused or failed service go on
      responses:
        "200": {$ref: "#/components/responses/Steered"}
        "202": {$ref: "#/components/responses/Steered"}
        default: {$ref: "#/components/responses/Problem"}
  /services/{id}/snapshot:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: snapshot
      security: [{token: [admin]}]
      summary: Has tables read again. For a rule service or loader, it asks the producers upstream
      parameters:
        - {name: table, in: query, description: "A name or pattern. Without it, all tables", schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Steered"}
        "202": {$ref: "#/components/responses/Steered"}
        default: {$ref: "#/components/responses/Problem"}
  /services/{id}/remove:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: remove
      security: [{token: [admin]}]
      summary: Stops a service, frees what it holds in its source, and retires it from the graph
      responses:
        "200": {$ref: "#/components/responses/Steered"}
        "202": {$ref: "#/components/responses/Steered"}
        default: {$ref: "#/components/responses/Problem"}
  /alerts:
    get:
      operationId: alerts
      summary: The alerts that fire now, or have notices still to deliver
      responses:
        "200": {description: The alerts, content: {application/json: {schema: {$ref: "#/components/schemas/Alerts"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /landscape:
    get:
      operationId: landscape
      summary: Hosts, what runs on each, and the databases and clusters that they use
      parameters:
        - {name: limit, in: query, description: "Most instances, and most systems", schema: {type: integer, minimum: 1, maximum: 200000, default: 2000}}
      responses:
        "200": {description: The landscape, content: {application/json: {schema: {$ref: "#/components/schemas/Landscape"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /changes:
    get:
      operationId: changes
      summary: Edges, schemas and deployments that changed after `from` and up to `to`, newest first
      parameters:
        - {name: from, in: query, description: "Without it, the beginning", schema: {type: string, format: date-time}}
        - {name: to, in: query, description: "Without it, no end", schema: {type: string, format: date-time}}
        - {name: node, in: query, description: Only what concerns the node with this id, schema: {type: string}}
        - {name: limit, in: query, description: Most entries in each list, schema: {type: integer, minimum: 1, maximum: 200000, default: 500}}
      responses:
        "200": {description: The changes, content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /lineage:
    post:
      operationId: ingest
      security: [{token: [emit]}, {token: [admin]}]
      summary: Takes one OpenLineage run, job or dataset event, plain or gzipped
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        "201": {description: Kafka has the event}
        default: {$ref: "#/components/responses/Problem"}
  /lineage/batch:
    post:
      operationId: ingestBatch
      security: [{token: [emit]}, {token: [admin]}]
      summary: Takes an array of OpenLineage events. If one is malformed, none is stored
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {type: object}}}}}
      responses:
        "200": {description: Kafka has the events, content: {application/json: {schema: {$ref: "#/components/schemas/BatchResult"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /rules:
    get:
      operationId: rules
      security: [{token: [data]}]
      summary: The rule services in the server's own pipeline file
      responses:
        "200": {description: The services, content: {application/json: {schema: {$ref: "#/components/schemas/RuleServices"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /rules/try:
    post:
      operationId: tryRules
      security: [{token: [data]}]
      summary: Runs steps on a topic's recent records or on a sample, and writes nothing
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TrialRequest"}}}}
      responses:
        "200": {description: "The result, or the mistakes", content: {application/json: {schema: {$ref: "#/components/schemas/TrialReply"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /session:
    get:
      operationId: session
      security: []
      summary: Whether a login is needed, and what the caller may do
      responses:
        "200": {description: The session, content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: logIn
      security: []
      summary: Exchanges a token for a cookie, which a browser then sends in its place
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
      responses:
        "200": {description: Logged in, content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: logOut
      security: []
      summary: Logs out
      responses:
        "204": {description: Logged out}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.json:
    get:
      operationId: openApi
      summary: This document
      responses:
        "200": {description: The document, content: {application/json: {schema: {type: object}}}}

  # Outside /api/v1
  /health:
    servers: [{url: /}]
    get:
      operationId: health
      security: []
      summary: Answers 200 once the server is ready
      responses:
        "200": {description: Ready, content: {application/json: {schema: {type: object, required: [status], properties: {status: {enum: [ready]}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    servers: [{url: /}]
    get:
      operationId: metrics
      summary: The figures of this process, for Prometheus
      responses:
        "200": {description: The figures, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}
  /services/v2/stream:
    servers: [{url: /}]
    get:
      operationId: feeds
      security: [{token: [data]}]
      summary: The feeds that this server serves
      responses:
        "200": {description: The feeds, content: {application/json: {schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/Feed"}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /services/v2/stream/{name}:
    servers: [{url: /}]
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: feed
      security: [{token: [data]}]
      summary: One feed or, with an upgrade to WebSocket, its records
      parameters:
        - {name: begin, in: query, description: "For a socket: `earliest`, `now`, a time or a saved `pos`", schema: {type: string}}
      responses:
        "101": {description: "The socket, which the feed's AsyncAPI document describes"}
        "200": {description: The feed, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: addFeed
      security: [{token: [admin]}]
      summary: Makes a feed, on every server of this pipeline
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/FeedSettings"}}}}
      responses:
        "201": {description: The feed, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeFeed
      security: [{token: [admin]}]
      summary: Removes a feed that was made over the API
      responses:
        "204": {description: Removed}
        default: {$ref: "#/components/responses/Problem"}
  /services/v2/stream/{name}/yaml:
    servers: [{url: /}]
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: feedDocument
      security: [{token: [data]}]
      summary: The feed's AsyncAPI document
      responses:
        "200": {description: The document, content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}

  # Confluent's schema registry API, where the registry is the built-in one
  /registry:
    servers: [{url: /}]
    get: {operationId: registry, summary: An empty object, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/subjects:
    servers: [{url: /}]
    get: {operationId: subjects, summary: The names of all subjects, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/subjects/{subject}:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}]
    post: {operationId: findSchema, summary: The version under which a subject has a schema, requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}
    delete: {operationId: deleteSchema, summary: "Is refused, here and at any path below: records may still need the schema", security: [{token: [admin]}], responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/subjects/{subject}/versions:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}]
    get: {operationId: versions, summary: The numbers of a subject's versions, responses: {default: {$ref: "#/components/responses/Registry"}}}
    post: {operationId: registerSchema, summary: Registers an Avro schema, security: [{token: [emit]}, {token: [admin]}], requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/subjects/{subject}/versions/{version}:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}, {$ref: "#/components/parameters/version"}]
    get: {operationId: version, summary: "One version, with its id and schema", responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/subjects/{subject}/versions/{version}/schema:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}, {$ref: "#/components/parameters/version"}]
    get: {operationId: versionSchema, summary: Only its schema, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/schemas/types:
    servers: [{url: /}]
    get: {operationId: schemaTypes, summary: Only AVRO, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/schemas/ids/{id}:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: schemaById, summary: A schema as text, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/schemas/ids/{id}/schema:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: plainSchemaById, summary: A schema as JSON, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/schemas/ids/{id}/versions:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: schemaVersions, summary: The subjects and versions that have a schema, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/schemas/ids/{id}/subjects:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: schemaSubjects, summary: The subjects that have a schema, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/config:
    servers: [{url: /}]
    get: {operationId: compatibility, summary: Always NONE, responses: {default: {$ref: "#/components/responses/Registry"}}}
    put: {operationId: setCompatibility, summary: Takes only NONE, security: [{token: [admin]}], requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/config/{subject}:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}]
    get: {operationId: subjectCompatibility, summary: Always NONE, responses: {default: {$ref: "#/components/responses/Registry"}}}
    put: {operationId: setSubjectCompatibility, summary: Takes only NONE, security: [{token: [admin]}], requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/mode:
    servers: [{url: /}]
    get: {operationId: registryMode, summary: Always READWRITE, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/compatibility/subjects/{subject}/versions:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}]
    post: {operationId: checkAllVersions, summary: Finds any valid schema compatible, requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}
  /registry/compatibility/subjects/{subject}/versions/{version}:
    servers: [{url: /}]
    parameters: [{$ref: "#/components/parameters/subject"}, {$ref: "#/components/parameters/version"}]
    post: {operationId: checkVersion, summary: Finds any valid schema compatible, requestBody: {$ref: "#/components/requestBodies/Registry"}, responses: {default: {$ref: "#/components/responses/Registry"}}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "One of the server's tokens. It may also come as the password of a Basic login, or as the cookie of `/session`"}

  requestBodies:
    Registry:
      required: true
      content: {application/vnd.schemaregistry.v1+json: {schema: {type: object, properties: {schema: {type: string}, compatibility: {enum: [NONE]}}}}}

  parameters:
    subject: {name: subject, in: path, required: true, schema: {type: string}}
    version: {name: version, in: path, required: true, description: "From 1, or `latest`", schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    at: {name: at, in: query, description: "Answer as of this time, without live figures", schema: {type: string, format: date-time}}
    format: {name: format, in: query, schema: {enum: [json, openlineage, mermaid, dot, csv], default: json}}

  responses:
    Problem:
      description: What went wrong, and the cure
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Registry:
      description: As Confluent's registry answers. An error has `error_code` and `message`
      content: {application/vnd.schemaregistry.v1+json: {schema: {}}}
    Steered:
      description: With 202, the request is stored but the running instances have not confirmed it yet
      content: {application/json: {schema: {type: object, required: [message, done], properties: {message: {type: string}, done: {type: boolean}}}}}
    Graph:
      description: Nodes and edges. The format `openlineage` gives one event a line
      headers:
        Headwater-Truncated: {description: "As `truncated`, for every format", schema: {type: boolean}}
      content:
        application/json: {schema: {$ref: "#/components/schemas/Graph"}}
        application/x-ndjson: {schema: {type: string}}
        text/vnd.mermaid: {schema: {type: string}}
        text/vnd.graphviz: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Impact:
      description: What is affected, nearest first
      content:
        application/json: {schema: {$ref: "#/components/schemas/Impact"}}
        text/csv: {schema: {type: string}}

  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties: {type: {type: string}, title: {type: string}, status: {type: integer}, detail: {type: string}}
    Time: {type: string, format: date-time}
    Names: {type: array, items: {type: string}}
    Kind: {enum: [table, topic, dataset, service]}
    Certainty:
      description: "`inferred`: the same name through code that cannot be seen into. `unknown`: any column may be fed"
      enum: [declared, inferred, unknown]
    State:
      description: >-
        `down`: its heartbeats ceased. `stopped`: it said goodbye. `completed`: its newest run ended well.
        `unknown`: it sends neither heartbeats nor run states
      enum: [starting, snapshotting, running, standby, paused, failed, down, stopped, completed, unknown]
    Change: {enum: [added, removed]}

    Node:
      type: object
      required: [id, kind, namespace, name]
      properties:
        id: {type: string, description: "Opaque, stable and safe in a URL"}
        kind: {$ref: "#/components/schemas/Kind"}
        namespace: {type: string}
        name: {type: string}
        engine: {type: string, description: "Lower case. A dataset's scheme (postgres, mysql, oracle, h2, kafka, s3) or a service's integration (headwater, kafka, debezium, airflow, spark)"}
        role: {type: string, description: "A service's kind, in lower case with hyphens: producer, rules, loader, feed, streams, connector, client, consumer-group, or its OpenLineage job type"}
        observed: {type: boolean, description: Known only from the cluster's own metadata}
        internal: {type: boolean, description: A repartition or changelog topic}
        columnCount: {type: integer}
        state: {$ref: "#/components/schemas/State"}
        disagreeing: {type: boolean, description: Its live instances declare different edges}
        rate: {type: number, description: Records a second}
        lagRecords: {type: integer}
        lagMs: {type: integer}
    NodeDetails:
      allOf:
        - {$ref: "#/components/schemas/Node"}
        - type: object
          required: [owners, tags]
          properties:
            description: {type: string}
            owners: {$ref: "#/components/schemas/Names"}
            tags: {$ref: "#/components/schemas/Names"}
            updatedAt: {$ref: "#/components/schemas/Time", description: When its declaration last changed}
            retiredAt: {$ref: "#/components/schemas/Time"}
            columns: {type: array, description: On every dataset, items: {$ref: "#/components/schemas/Column"}}
            aliases: {type: array, items: {type: object, required: [namespace, name], properties: {namespace: {type: string}, name: {type: string}}}}
            partitions: {type: integer}
            instances: {type: array, description: On every service, items: {$ref: "#/components/schemas/Instance"}}
            pipeline: {type: string}
            retainedLogBytes: {$ref: "#/components/schemas/RetainedLog"}
            snapshot: {$ref: "#/components/schemas/SnapshotProgress"}
            lastError: {$ref: "#/components/schemas/Error"}
            rules: {type: array, items: {$ref: "#/components/schemas/RuleCounter"}}
            counters: {type: object, description: Counts since its instances started, additionalProperties: {type: integer}}
            sql: {type: string}
            topology: {$ref: "#/components/schemas/Topology"}
    Column:
      type: object
      required: [name, type, nullable, key]
      properties:
        name: {type: string, description: A nested field's path is joined with dots}
        id: {type: string, description: Outlives a rename. Only where the dataset's emitter gives one}
        type: {type: string, description: The exact type as its owner spells it; empty if unknown}
        nullable: {type: boolean}
        key: {type: boolean}
        description: {type: string}
        tags: {$ref: "#/components/schemas/Names", description: Its own and those that flowed to it}
        inheritedTags: {$ref: "#/components/schemas/Names", description: Those of `tags` that flowed from upstream}
    Instance:
      type: object
      required: [id, host, state]
      properties:
        id: {type: string}
        host: {type: string}
        state: {$ref: "#/components/schemas/State"}
        version: {type: string}
        startedAt: {$ref: "#/components/schemas/Time"}
        lastSeen: {$ref: "#/components/schemas/Time"}
        rate: {type: number}
        lagRecords: {type: integer}
        lagMs: {type: integer}
    RetainedLog: {type: integer, description: "Bytes of log that a producer's source keeps: for its slot in PostgreSQL, all binlogs in MySQL"}
    SnapshotProgress:
      type: object
      description: Only while a snapshot runs
      required: [tables, rows]
      properties:
        tables: {type: integer, description: Those that are not finished}
        rows: {type: integer}
        estimatedRows: {type: integer}
        secondsLeft: {type: integer}
    Error:
      type: object
      required: [time, message]
      properties: {time: {$ref: "#/components/schemas/Time"}, message: {type: string}}
    RuleCounter:
      type: object
      required: [name, passed, warned, failed]
      properties: {name: {type: string}, passed: {type: integer}, warned: {type: integer}, failed: {type: integer}}
    Topology:
      type: object
      required: [text, steps]
      properties:
        text: {type: string, description: As Kafka Streams describes it}
        steps:
          type: array
          items:
            type: object
            required: [name, kind, subtopology, topics, stores, next]
            properties:
              name: {type: string}
              kind: {enum: [source, processor, sink]}
              subtopology: {type: integer}
              global: {type: boolean}
              topics: {$ref: "#/components/schemas/Names"}
              pattern: {type: string, description: A source's topic pattern}
              dynamic: {type: boolean, description: A sink that chooses a topic for each record}
              stores: {$ref: "#/components/schemas/Names"}
              next: {$ref: "#/components/schemas/Names", description: Names of the steps that it feeds}

    SearchResults:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items:
            allOf:
              - {$ref: "#/components/schemas/Node"}
              - type: object
                required: [matchedOn, matched]
                properties:
                  matchedOn: {enum: [name, column, host, owner, tag]}
                  matched: {type: string, description: "The name of the column, host, owner or tag"}

    Graph:
      type: object
      required: [nodes, edges, truncated]
      properties:
        nodes: {type: array, description: A walk's start comes first, items: {$ref: "#/components/schemas/GraphNode"}}
        edges: {type: array, items: {$ref: "#/components/schemas/Edge"}}
        columnEdges: {type: array, items: {$ref: "#/components/schemas/ColumnEdge"}}
        truncated: {type: boolean, description: "`limit` or `fanout` left nodes out"}
    GraphNode:
      allOf:
        - {$ref: "#/components/schemas/Node"}
        - type: object
          properties:
            moreUpstream: {type: integer, description: Direct neighbours that feed it and are not in this reply}
            moreDownstream: {type: integer, description: Direct neighbours that it feeds and are not in this reply}
            change: {$ref: "#/components/schemas/Change"}
    Edge:
      type: object
      description: From a dataset to a service, or from a service to a dataset. It has the figures that the service reports for this dataset, or else the service's own if it is the only edge on that side
      required: [from, to]
      properties:
        from: {type: string}
        to: {type: string}
        rate: {type: number}
        lagRecords: {type: integer}
        lagMs: {type: integer}
        change: {$ref: "#/components/schemas/Change"}
    ColumnEdge:
      type: object
      description: From a dataset's column to another's. `*` stands for columns that are not known
      required: [from, fromColumn, to, toColumn, certainty, service]
      properties:
        from: {type: string}
        fromColumn: {type: string}
        to: {type: string}
        toColumn: {type: string}
        certainty: {$ref: "#/components/schemas/Certainty"}
        service: {type: string, description: The id of the service between them}
        expression: {type: string}
        masking: {type: boolean, description: Tags stop here}
        indirect: {type: boolean, description: "It decides which rows pass (a filter, check or join), and gives no value"}

    Impact:
      type: object
      required: [affected]
      properties:
        affected: {type: array, items: {$ref: "#/components/schemas/Affected"}}
        verdict: {$ref: "#/components/schemas/Verdict", description: "With `drop` or `type`, the worst of all"}
    Verdict: {enum: [breaks, unknown, adapts]}
    Affected:
      allOf:
        - {$ref: "#/components/schemas/Node"}
        - type: object
          required: [certainty, distance, owners]
          properties:
            column: {type: string, description: A dataset has one entry for each affected column}
            certainty: {$ref: "#/components/schemas/Certainty", description: Of the surest way to it}
            distance: {type: integer, description: "Services passed, itself included"}
            owners: {$ref: "#/components/schemas/Names"}
            verdict: {$ref: "#/components/schemas/Verdict"}
            reason: {type: string}

    SchemaVersions:
      type: object
      required: [versions]
      properties:
        versions:
          type: array
          items:
            type: object
            required: [version, time, columns, differences]
            properties:
              version: {type: integer, description: From 1}
              time: {$ref: "#/components/schemas/Time"}
              columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
              differences: {type: array, description: From the version before, items: {$ref: "#/components/schemas/Difference"}}
    Difference:
      type: object
      required: [change, column]
      properties:
        change: {enum: [added, removed, renamed, retyped, nullability, key]}
        column: {type: string}
        before: {type: string}
        after: {type: string}
    SchemaChange:
      type: object
      required: [time, dataset, version, differences]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        dataset: {$ref: "#/components/schemas/Node"}
        version: {type: integer}
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}}
    Changes:
      type: object
      required: [edges, schemas, deployments, truncated]
      properties:
        earliest: {$ref: "#/components/schemas/Time", description: When history begins}
        edges:
          type: array
          items:
            type: object
            required: [time, change, from, to]
            properties:
              time: {$ref: "#/components/schemas/Time"}
              change: {$ref: "#/components/schemas/Change"}
              from: {$ref: "#/components/schemas/Node"}
              to: {$ref: "#/components/schemas/Node"}
        schemas: {type: array, items: {$ref: "#/components/schemas/SchemaChange"}}
        deployments:
          type: array
          items:
            type: object
            required: [time, change, service]
            properties:
              time: {$ref: "#/components/schemas/Time"}
              change: {enum: [started, retired]}
              service: {$ref: "#/components/schemas/Node"}
              host: {type: string}
              version: {type: string}
        truncated: {type: boolean}

    Series:
      type: object
      required: [points]
      properties:
        points:
          type: array
          items:
            type: object
            required: [time]
            properties:
              time: {$ref: "#/components/schemas/Time"}
              rate: {type: number}
              lagRecords: {type: integer}
              lagMs: {type: integer}
              quality: {type: number, description: The mean quality of the rows that rules judged since the point before}
    Services:
      type: object
      required: [services, truncated]
      properties:
        services:
          type: array
          items:
            allOf:
              - {$ref: "#/components/schemas/Node"}
              - type: object
                required: [hosts]
                properties:
                  hosts: {$ref: "#/components/schemas/Names"}
                  pipeline: {type: string}
                  retainedLogBytes: {$ref: "#/components/schemas/RetainedLog"}
                  snapshot: {$ref: "#/components/schemas/SnapshotProgress"}
                  lastError: {$ref: "#/components/schemas/Error"}
        truncated: {type: boolean}

    Landscape:
      type: object
      required: [hosts, systems, truncated]
      properties:
        truncated: {type: boolean}
        hosts:
          type: array
          items:
            type: object
            required: [name, state, instances]
            properties:
              name: {type: string}
              state: {enum: [live, degraded, down], description: "`degraded`: some of its instances are down or have failed"}
              instances:
                type: array
                items:
                  allOf:
                    - {$ref: "#/components/schemas/Instance"}
                    - type: object
                      required: [service, reads, writes]
                      properties:
                        service: {$ref: "#/components/schemas/Node"}
                        reads: {$ref: "#/components/schemas/Names", description: Namespaces of systems}
                        writes: {$ref: "#/components/schemas/Names"}
        systems:
          type: array
          items:
            type: object
            required: [namespace, kind, datasets]
            properties:
              namespace: {type: string, description: "Unique here: where two share one, each has its machine after it"}
              kind: {enum: [database, cluster, other]}
              engine: {type: string}
              host: {type: string}
              datasets: {type: integer}

    Overview:
      type: object
      required: [counts, pipelines, attention, schemaChanges, malformed, truncated]
      properties:
        counts:
          type: object
          required: [services, tables, topics, datasets, hosts]
          properties: {services: {type: integer}, tables: {type: integer}, topics: {type: integer}, datasets: {type: integer, description: Of other kinds}, hosts: {type: integer}}
        pipelines:
          type: array
          description: Services by pipeline file or OpenLineage namespace, those that need attention first. At most 200
          items:
            type: object
            required: [name, serviceCount, attentionCount, services]
            properties:
              name: {type: string}
              serviceCount: {type: integer}
              attentionCount: {type: integer}
              services: {type: array, description: "The first 12, upstream first", items: {$ref: "#/components/schemas/Node"}}
        attention:
          type: array
          description: Worst first. At most 200
          items:
            type: object
            required: [reason, service, message]
            properties:
              reason: {enum: [failed, down, lagging, disagreeing, failing-rules]}
              service: {$ref: "#/components/schemas/Node"}
              message: {type: string}
        schemaChanges: {type: array, description: The newest 20, items: {$ref: "#/components/schemas/SchemaChange"}}
        malformed:
          type: object
          description: Records on the metadata topic that are not OpenLineage events
          required: [count, recent]
          properties:
            count: {type: integer}
            recent:
              type: array
              items:
                type: object
                required: [time, partition, offset, problem]
                properties: {time: {$ref: "#/components/schemas/Time"}, partition: {type: integer}, offset: {type: integer}, problem: {type: string}}
        truncated: {type: boolean, description: Pipelines or attention were cut}

    BatchResult:
      type: object
      required: [status, summary]
      properties:
        status: {enum: [success]}
        summary:
          type: object
          required: [received, successful, failed]
          properties: {received: {type: integer}, successful: {type: integer}, failed: {type: integer}}

    Alerts:
      type: object
      required: [alerts]
      properties:
        alerts:
          type: array
          items:
            type: object
            required: [name, when, pipeline, subject, firing, since, message, undelivered]
            properties:
              name: {type: string}
              when: {type: string, description: "The condition, as the pipeline file has it"}
              pipeline: {type: string}
              subject: {type: string, description: The name of a service or dataset}
              firing: {type: boolean}
              since: {$ref: "#/components/schemas/Time"}
              message: {type: string}
              undelivered: {type: integer, description: Notices that its webhook or mail server has not taken yet}

    FeedSettings:
      type: object
      required: [topics]
      properties:
        topics: {$ref: "#/components/schemas/Names", description: Names or patterns}
        tables: {$ref: "#/components/schemas/Names", description: "Names or patterns. If empty, all"}
        operations: {$ref: "#/components/schemas/Names"}
        where: {type: object, description: From a column to the values that it may have, additionalProperties: {$ref: "#/components/schemas/Names"}}
        cloudevents: {type: boolean}
        commits: {type: boolean}
    Feed:
      allOf:
        - {$ref: "#/components/schemas/FeedSettings"}
        - type: object
          required: [name, origin, clients, url, asyncapi]
          properties:
            name: {type: string}
            origin: {enum: [file, api]}
            clients: {type: integer, description: On this server}
            url: {type: string, description: Of its socket}
            asyncapi: {type: string, description: The address of its document}

    Session:
      type: object
      required: [loginRequired, loggedIn, rights]
      properties:
        loginRequired: {type: boolean, description: The server has tokens}
        loggedIn: {type: boolean}
        rights: {type: array, items: {enum: [lineage, data, admin, emit]}}

    RuleServices:
      type: object
      required: [services]
      properties:
        services:
          type: array
          items:
            type: object
            required: [name, from, to, steps]
            properties: {name: {type: string}, from: {type: string}, to: {type: string}, steps: {type: string, description: As YAML}}
    TrialRequest:
      type: object
      required: [topic]
      properties:
        topic: {type: string}
        steps: {type: string, description: As YAML}
        sample: {type: string, description: "Rows as JSON Lines, in place of the topic's records"}
        limit: {type: integer, minimum: 1, maximum: 200, description: "How many recent records. Without it, 20"}
    TrialReply:
      type: object
      required: [inputs, mistakes]
      properties:
        inputs: {type: array, description: The topic's columns, items: {type: object, required: [name, type], properties: {name: {type: string}, type: {type: string}}}}
        mistakes:
          type: array
          items:
            type: object
            required: [message]
            properties: {in: {enum: [steps, sample]}, line: {type: integer}, message: {type: string}}
        trial: {$ref: "#/components/schemas/Trial", description: Only without mistakes}
    Trial:
      type: object
      required: [columns, rows]
      properties:
        columns:
          type: array
          description: Those of the output
          items:
            type: object
            required: [name, type]
            properties: {name: {type: string}, type: {type: string}, expression: {type: string}}
        rows:
          type: array
          items:
            type: object
            required: [change, fate, input, output, sources]
            properties:
              change: {type: string, description: The code of its change type}
              fate: {enum: [passed, warned, filtered, quarantined, deleted]}
              topic: {type: string, description: Where it goes}
              reason: {type: string}
              input: {$ref: "#/components/schemas/Values"}
              output: {$ref: "#/components/schemas/Values"}
              sources: {type: object, description: The input's name for each column of the output that continues one, additionalProperties: {type: string}}
              audit:
                type: object
                required: [quality, verdicts]
                properties:
                  quality: {type: integer}
                  verdicts: {type: array, items: {$ref: "#/components/schemas/RuleVerdict"}}
    Values: {type: object, description: "From a column's name to its value as text, or null for NULL", additionalProperties: {type: [string, "null"]}}
    RuleVerdict:
      type: object
      required: [service, rule, outcome, replaced]
      properties:
        service: {type: string}
        rule: {type: string}
        outcome: {enum: [PASS, WARN, FAIL]}
        reason: {type: string}
        replaced: {$ref: "#/components/schemas/Values", description: "What a fix replaced; `***` where the column is masked or dropped"}

    Trace:
      type: object
      required: [node, key, outcome, summary, changes, truncated, searched]
      properties:
        node: {$ref: "#/components/schemas/Node"}
        key: {type: string, description: As the records have it}
        outcome: {$ref: "#/components/schemas/TraceOutcome", description: "Of the newest change, or `not-found`"}
        summary: {type: string}
        changes: {type: array, description: Newest first, items: {$ref: "#/components/schemas/TracedChange"}}
        truncated: {type: boolean, description: "There may be older changes: `limit` or the time for a search ran out"}
        searched:
          type: array
          items:
            type: object
            required: [topic, offsets]
            properties:
              topic: {type: string}
              offsets: {type: integer, description: How many were read}
              since: {$ref: "#/components/schemas/Time", description: The time of the oldest record that the topic still holds}
    TraceOutcome:
      description: "`arrived` is the only one that is not a step's: the change has got to the end of each way"
      enum: [arrived, written, loaded, skipped, unknown, waiting, routed, filtered, quarantined, not-found]
    TracedChange:
      type: object
      required: [type, outcome, summary, steps]
      properties:
        type:
          description: "`read`: by a snapshot or poll. `absent`: a later snapshot lacks the row"
          enum: [insert, update, delete, read, truncate, absent, unreadable]
        outcome: {$ref: "#/components/schemas/TraceOutcome"}
        summary: {type: string}
        system: {type: string}
        transaction: {type: string}
        rowId: {type: string}
        position: {type: string}
        commitTime: {$ref: "#/components/schemas/Time"}
        readTime: {$ref: "#/components/schemas/Time"}
        steps: {type: array, description: Each is followed by those that come of it, items: {$ref: "#/components/schemas/TraceStep"}}
    TraceStep:
      type: object
      description: What one service did with the change
      required: [outcome, hosts, row, verdicts, edits]
      properties:
        service: {$ref: "#/components/schemas/Node", description: Absent where the writer of a topic is not known}
        from: {$ref: "#/components/schemas/Node"}
        to: {$ref: "#/components/schemas/Node", description: "Where it went or, if it waits, where it is bound"}
        outcome: {$ref: "#/components/schemas/TraceOutcome"}
        reason: {type: string}
        rule: {type: string, description: The rule that held it back}
        hosts: {$ref: "#/components/schemas/Names", description: Where the service ran at the time}
        time: {$ref: "#/components/schemas/Time"}
        tookMs: {type: integer, description: "Since the step before, or for the first step since the commit or the read"}
        partition: {type: integer}
        offset: {type: integer}
        row: {type: array, description: As it was written, items: {$ref: "#/components/schemas/TraceCell"}}
        verdicts: {type: array, items: {$ref: "#/components/schemas/RuleVerdict"}}
        edits:
          type: array
          description: "Columns that the steps changed or renamed, added (no `before`) or dropped (no `after`)"
          items:
            type: object
            properties:
              before: {$ref: "#/components/schemas/TraceCell"}
              after: {$ref: "#/components/schemas/TraceCell"}
              expression: {type: string}
    TraceCell:
      type: object
      required: [column]
      properties:
        column: {type: string}
        value: {type: string, description: "Absent for NULL, and if it is hidden"}
        hidden: {type: boolean, description: It is masked or dropped on the way to the node that was asked}
        cut: {type: boolean, description: "`value` is only its first 1,000 characters"}
