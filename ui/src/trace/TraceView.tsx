import "./trace.css";
import { useQuery } from "@tanstack/react-query";
import { Footprints, SearchX } from "lucide-react";
import { useState } from "react";
import { api, json } from "../api/client";
import type { NodeDetails, Trace } from "../api/types";
import { adjust, useViewState } from "../shell/address";
import { Failure, Loading, Notice } from "../shell/Loaded";
import { count, moment } from "../text/format";
import { Journey } from "./Journey";

const mostChanges = 100;

/** One row's way, by its key. */
export function TraceView({ node }: { node: NodeDetails }) {
  const state = useViewState();
  const key = state.one("key") ?? "";
  const limit = state.one("all") ? mostChanges : undefined;
  const [typed, setTyped] = useState(key);
  const query = useQuery({
    queryKey: ["trace", node.id, key, limit],
    queryFn: () => json(api.GET("/nodes/{id}/trace", { params: { path: { id: node.id }, query: { key, limit } } })),
    enabled: key !== "",
    // A trace may read a whole topic, so only the visitor starts one.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    refetchInterval: false,
    gcTime: 0,
  });
  const names = (node.columns ?? []).filter((column) => column.key && !column.name.startsWith("__"));
  const example = names.length > 1 ? names.map(({ name }) => `${name}=…`).join(", ") : names[0]?.name;

  function content() {
    if (key === "") {
      return (
        <Notice icon={Footprints} title="Follow one row">
          Give its key to see each of its changes: where it came from, what each rule made of it, and where it ended.
        </Notice>
      );
    }
    if (query.isFetching) return <Loading what="the row's records" />;
    if (query.error) return <Failure error={query.error} />;
    return query.data && <Result trace={query.data} canShowMore={limit === undefined} />;
  }

  return (
    <div className="page trace">
      <form
        className="toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed === key) query.refetch();
          else adjust({ key: typed, all: undefined });
        }}
      >
        <label htmlFor="trace-key">Key</label>
        <input
          id="trace-key"
          required
          spellCheck={false}
          placeholder={example}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button type="submit" className="button accent">
          Trace
        </button>
      </form>
      {content()}
    </div>
  );
}

function Result({ trace, canShowMore }: { trace: Trace; canShowMore: boolean }) {
  if (trace.changes.length === 0) {
    return (
      <Notice icon={SearchX} title="No change of this row was found">
        {trace.summary}
      </Notice>
    );
  }
  const numbered = trace.changes.map((change, number) => ({ change, number }));
  return (
    <>
      {numbered.map(({ change, number }) => (
        <Journey key={number} change={change} open={number === 0} />
      ))}
      {trace.truncated && canShowMore && (
        <button type="button" className="button quiet show-more" onClick={() => adjust({ all: "true" })}>
          Look for older changes
        </button>
      )}
      <small>
        {trace.truncated && "There may be older changes. "}
        {trace.searched.map(
          ({ topic, offsets, since }) =>
            `Searched ${count(offsets)} offsets of ${topic}${since ? `, which goes back to ${moment(since)}` : ""}. `,
        )}
      </small>
    </>
  );
}
