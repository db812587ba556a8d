// Confluent's own client against a registry: `node confluent.js URL read|write TOPIC`, with JSON on standard input.
import { readFileSync } from "node:fs";
import confluent from "@confluentinc/schemaregistry";

const { AvroDeserializer, AvroSerializer, SchemaRegistryClient, SerdeType } = confluent;
const [url, action, topic] = process.argv.slice(2);
const input = JSON.parse(readFileSync(0, "utf8"));
const client = new SchemaRegistryClient({ baseURLs: [url] });
const output = [];

if (action === "read") {
  const deserializer = new AvroDeserializer(client, SerdeType.VALUE, {});
  for (const value of input) {
    output.push(await deserializer.deserialize(topic, Buffer.from(value, "base64")));
  }
} else {
  await client.register(`${topic}-value`, { schemaType: "AVRO", schema: JSON.stringify(input.schema) }, false);
  const serializer = new AvroSerializer(client, SerdeType.VALUE, { useLatestVersion: true });
  for (const record of input.records) {
    output.push((await serializer.serialize(topic, record)).toString("base64"));
  }
}
console.log(JSON.stringify(output));
