import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Download, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api, apiRoot, json } from "../api/client";
import type { Impact, NodeDetails } from "../api/types";
import { address, adjust, useViewState } from "../shell/address";
import { Filter, Heading } from "../shell/Heading";
import { Loaded, Notice } from "../shell/Loaded";
import { ImpactTable } from "./ImpactTable";

/** All that a node or one of its columns feeds, and what a change to it would break. */
export function NodeImpact({ node }: { node: NodeDetails }) {
  const state = useViewState();
  const [column, change] = [state.one("column"), state.one("change")];
  const type = (change === "type" && column && state.one("type")) || undefined;
  const drop = change === "drop" || undefined;
  const query = useQuery({
    queryKey: ["impact", node.id, column, drop, type],
    queryFn: () =>
      json(api.GET("/nodes/{id}/impact", { params: { path: { id: node.id }, query: { column, drop, type } } })),
    placeholderData: keepPreviousData,
  });
  const csv = address(`${apiRoot}/nodes/${node.id}/impact`, { column, type, drop: drop && "true", format: "csv" });
  return (
    <ImpactView query={query} name={node.name} csv={csv}>
      {node.kind !== "service" && (
        <>
          <select
            aria-label="Column"
            value={column ?? ""}
            onChange={({ target: { value } }) =>
              adjust({ column: value || undefined, change: value || drop ? change : undefined })
            }
          >
            <option value="">All columns</option>
            {node.columns?.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          <select
            aria-label="Change"
            value={change ?? ""}
            onChange={(event) => adjust({ change: event.target.value || undefined })}
          >
            <option value="">As it is</option>
            <option value="drop">If it is dropped</option>
            {column && <option value="type">If its type changes</option>}
          </select>
          {change === "type" && (
            <form
              onSubmit={(event) => {
                event.preventDefault();
                adjust({ type: String(new FormData(event.currentTarget).get("type")).trim() });
              }}
            >
              <input name="type" aria-label="New type" placeholder="such as varchar(20)" defaultValue={type} required />
              <button type="submit" className="button">
                Judge
              </button>
            </form>
          )}
        </>
      )}
    </ImpactView>
  );
}

export function HostImpactPage() {
  const name = useViewState().one("name") ?? "";
  const query = useQuery({
    queryKey: ["host impact", name],
    queryFn: () => json(api.GET("/hosts/{name}/impact", { params: { path: { name } } })),
  });
  return (
    <>
      <Heading
        look={{ hue: "neutral", glyph: "host" }}
        title={name}
        subtitle="What is on this host, and all that it feeds"
      />
      <ImpactView query={query} name={name} csv={`${apiRoot}/hosts/${encodeURIComponent(name)}/impact?format=csv`} />
    </>
  );
}

interface Props {
  query: UseQueryResult<Impact>;
  name: string;
  csv: string;
  children?: ReactNode;
}

function ImpactView({ query, name, csv, children }: Props) {
  const filter = useViewState().one("filter") ?? "";
  return (
    <div className="page">
      <div className="toolbar">
        {children}
        <Filter
          label="Filter by name or owner"
          value={filter}
          onChange={(text) => adjust({ filter: text || undefined })}
        />
        <a className="button far" href={csv} download={`${name} impact.csv`}>
          <Download size={13} /> Export CSV
        </a>
      </div>
      <Loaded query={query} what="the impact">
        {(impact) =>
          impact.affected.length === 0 ? (
            <Notice icon={ShieldCheck} title="It feeds nothing">
              No service that Headwater knows of depends on it.
            </Notice>
          ) : (
            <ImpactTable impact={impact} filter={filter} />
          )
        }
      </Loaded>
    </div>
  );
}
