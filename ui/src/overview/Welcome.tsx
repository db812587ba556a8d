import { type Look, Tile } from "../nodes/Tile";

const ways: { look: Look; title: string; text: string; code: string }[] = [
  {
    look: { hue: "topic", glyph: "kafka" },
    title: "Any Kafka app",
    text: "Put headwater-metadata on its class path and add one setting. It needs no code.",
    code: "metric.reporters=org.apache.kafka.common.metrics.JmxReporter,io.headwater.metadata.LineageReporter",
  },
  {
    look: { hue: "dataset", glyph: "airflow" },
    title: "Airflow, Spark, dbt or Flink",
    text: "Point its OpenLineage transport at this server.",
    code: `OPENLINEAGE_URL=${location.origin}`,
  },
  {
    look: { hue: "service", glyph: "pipeline" },
    title: "A Headwater pipeline",
    text: "Its producers, rule services and loaders describe themselves. To see one first, run headwater demo.",
    code: "headwater run pipeline.yaml",
  },
];

/** What an empty server shows. */
export function Welcome() {
  return (
    <div className="welcome">
      <img src="/logo.svg" alt="" width={44} height={44} />
      <h2>Connect your first app</h2>
      <p>Nothing has described itself yet. This page changes as soon as something does.</p>
      <ul className="sheet list">
        {ways.map(({ look, title, text, code }) => (
          <li key={title}>
            <Tile look={look} size={32} />
            <div>
              <h3>{title}</h3>
              <p className="muted">{text}</p>
              <p className="block code">{code}</p>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}
