// Reads a feed with ws: `node feed.js URL TOKEN LAST`, up to the first record whose op_type is LAST. Prints the records.
// It fails unless AsyncAPI's parser accepts the feed's document, the CloudEvents SDK each envelope, and each record fits
// a schema that the feed sent before it and, from the last DDL on, the document too.
import assert from "node:assert/strict";
import { on } from "node:events";
import { Parser } from "@asyncapi/parser";
import Ajv from "ajv";
import Draft4 from "ajv-draft-04";
import { HTTP } from "cloudevents";
import WebSocket from "ws";

const [url, token, last] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${token}` };
const options = { strict: false, validateFormats: false };

const { origin, pathname, search } = new URL(url);
const yaml = await (await fetch(`${origin}${pathname}/yaml`, { headers })).text();
const { document, diagnostics } = await new Parser().parse(yaml);
assert.deepEqual(
  diagnostics.filter((diagnostic) => diagnostic.severity < 2),
  [],
);
assert.equal(document.version(), "3.0.0");
const [server] = document.servers().all();
const [channel] = document.channels().all();
assert.ok(channel.bindings().get("ws").json().query.properties.begin);
const fitsDocument = new Ajv(options).compile(channel.messages().all()[0].payload().json());

const socket = new WebSocket(`${server.protocol()}://${server.host()}${channel.address()}${search}`, { headers });
const schemas = new Map();
const records = [];
const eventIds = new Set();
let sinceDdl = [];

function unwrap(item) {
  if (!item.specversion) {
    return item;
  }
  const event = HTTP.toEvent({
    headers: { "content-type": "application/cloudevents+json" },
    body: JSON.stringify(item),
  });
  assert.ok(event.validate());
  assert.ok(!eventIds.has(item.id));
  eventIds.add(item.id);
  return event.data;
}

for await (const [message, binary] of on(socket, "message", { close: ["close"] })) {
  assert.ok(!binary);
  for (const item of JSON.parse(message)) {
    const record = unwrap(item);
    if (record.op_type) {
      assert.ok(
        [...schemas.values()].some((fits) => fits(record)),
        `No schema fits ${JSON.stringify(record)}`,
      );
    } else {
      schemas.set(record.id, new Draft4(options).compile(record));
    }
    sinceDdl = record.op_type === "DDL" ? [item] : [...sinceDdl, item];
    records.push(record);
  }
  if (records.some((record) => record.op_type === last)) {
    break;
  }
}
socket.close();
assert.ok(fitsDocument(sinceDdl), JSON.stringify(fitsDocument.errors));
console.log(JSON.stringify({ records, events: eventIds.size, extensions: socket.extensions }));
