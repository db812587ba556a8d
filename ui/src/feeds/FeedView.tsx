import "./feeds.css";
import { useQuery } from "@tanstack/react-query";
import { Play, RadioTower, Square } from "lucide-react";
import { useEffect, useState } from "react";
import { json, live, root } from "../api/client";
import type { Feed } from "../api/types";
import { Facts } from "../details/Panel";
import { Loaded, Notice } from "../shell/Loaded";
import { count, exactMoment, plural } from "../text/format";

const kept = 50;
const paintMs = 250;

/** A feed's address and settings, and its records as a client gets them. */
export function FeedView({ name }: { name: string }) {
  const query = useQuery({
    queryKey: ["feeds"],
    queryFn: () => json(root.GET("/services/v2/stream")),
    ...live,
  });
  return (
    <Loaded query={query} what="the feed">
      {({ items }) => {
        const feed = items.find((each) => each.name === name);
        return feed ? (
          <div className="page feed">
            <Settings {...feed} />
            <Listener name={name} />
          </div>
        ) : (
          <Notice icon={RadioTower} title="This server does not serve the feed">
            It is in another pipeline file. Open the server that runs that file.
          </Notice>
        );
      }}
    </Loaded>
  );
}

function Settings({ url, asyncapi, topics, tables, operations, where, cloudevents, commits, origin, clients }: Feed) {
  const conditions = Object.entries(where ?? {}).map(([column, values]) => `${column} is ${values.join(" or ")}`);
  return (
    <section className="sheet" aria-label="Settings">
      <Facts
        facts={{
          Socket: <span className="code">{url}</span>,
          AsyncAPI: <a href={new URL(asyncapi).pathname}>The feed's document, as YAML</a>,
          Topics: topics.join(", "),
          Tables: tables?.join(", "),
          Operations: operations?.join(", "),
          Where: conditions.join(", and "),
          Records: (cloudevents ? "In CloudEvents envelopes" : "Plain JSON") + (commits ? ", with commits" : ""),
          Made: origin === "file" ? "In the pipeline file" : "Over the API",
          Clients: `${count(clients)} on this server`,
        }}
      />
    </section>
  );
}

interface Heard {
  total: number;
  /** Newest first. */
  changes: { number: number; operation: string; table: string; time?: string; row: string }[];
  ended?: string;
}

/** Numbers keep the digits that they were sent with, where the browser tells them. */
function exactly(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && context?.source !== String(value) ? (context?.source ?? value) : value;
}

function useSocket(name: string, listening: boolean): Heard {
  const [heard, setHeard] = useState<Heard>({ total: 0, changes: [] });
  useEffect(() => {
    if (!listening) return;
    let now: Heard = { total: 0, changes: [] };
    const address = new URL(`/services/v2/stream/${encodeURIComponent(name)}?begin=now`, location.href);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    socket.onmessage = ({ data }) => {
      const records = (JSON.parse(data, exactly) as Record<string, unknown>[])
        .map((record) => (record.specversion ? record.data : record) as Record<string, string | undefined>)
        .filter((record) => record.pos !== undefined);
      const newest = records.slice(-kept).map((record, index, { length }) => ({
        number: now.total + records.length - length + index,
        operation: record.op_type ?? "",
        table: record.qual_table ?? "",
        time: record.op_ts,
        row: record.ddl ?? JSON.stringify(record.after ?? record.before) ?? "",
      }));
      now = { total: now.total + records.length, changes: [...newest.reverse(), ...now.changes].slice(0, kept) };
    };
    socket.onclose = ({ reason }) => {
      now = { ...now, ended: reason || "The server closed the socket." };
    };
    const timer = setInterval(() => setHeard(now), paintMs);
    return () => {
      clearInterval(timer);
      socket.close();
    };
  }, [name, listening]);
  return heard;
}

function Listener({ name }: { name: string }) {
  const [listening, setListening] = useState(false);
  const { total, changes, ended } = useSocket(name, listening);
  return (
    <>
      <div className="toolbar">
        <button type="button" className="button" onClick={() => setListening(!listening)}>
          {listening ? <Square size={13} /> : <Play size={13} />} {listening ? "Stop" : "Listen"}
        </button>
        <span className="muted">
          {listening || total > 0
            ? `${plural(total, "change")}${total > kept ? `, the newest ${kept} shown` : ""}`
            : "Shows changes as they are committed."}
        </span>
      </div>
      {listening && ended && (
        <p className="error" role="alert">
          {ended}
        </p>
      )}
      {changes.length > 0 && (
        <ol className="sheet heard" aria-label="Changes">
          {changes.map(({ number, operation, table, time, row }) => (
            <li key={number}>
              <strong>{operation}</strong> {table} {time && <time>{exactMoment(time)}</time>}
              <p className="code">{row}</p>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
