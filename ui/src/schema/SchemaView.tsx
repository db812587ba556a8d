import "./schema.css";
import { useQuery } from "@tanstack/react-query";
import { KeyRound, Table2 } from "lucide-react";
import { api, json, live } from "../api/client";
import type { Column, SchemaVersion } from "../api/types";
import { Tags } from "../details/Details";
import { Badge } from "../nodes/Badge";
import { adjust, useViewState } from "../shell/address";
import { Loaded, Notice } from "../shell/Loaded";
import { label, moment, plural } from "../text/format";
import { align } from "./align";
import { toneOf } from "./Differences";

export function SchemaView({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ["schemas", id],
    queryFn: () => json(api.GET("/nodes/{id}/schemas", { params: { path: { id } } })),
    ...live,
  });
  return (
    <Loaded query={query} what="the schema">
      {({ versions }) =>
        versions.length === 0 ? (
          <Notice icon={Table2} title="No schema is known">
            It appears once a service declares the columns, or the schema registry has them.
          </Notice>
        ) : (
          <Comparison versions={versions} />
        )
      }
    </Loaded>
  );
}

/** Two versions side by side: the newest and the one before it, unless the URL names others. */
function Comparison({ versions }: { versions: SchemaVersion[] }) {
  const state = useViewState();
  const indexOf = (name: string) => versions.findIndex(({ version }) => String(version) === state.one(name));
  const last = indexOf("to") < 0 ? versions.length - 1 : indexOf("to");
  const first = indexOf("from") < 0 || indexOf("from") >= last ? Math.max(0, last - 1) : indexOf("from");
  const pairs = align(versions[first]?.columns ?? [], versions[last]?.columns ?? []);
  const single = first === last;
  const choice = (name: string, setting: string, index: number, options: SchemaVersion[]) => (
    <select
      aria-label={name}
      value={versions[index]?.version}
      onChange={(event) => adjust({ [setting]: event.target.value })}
    >
      {options.map(({ version, time }) => (
        <option key={version} value={version}>
          Version {version} · {moment(time)}
        </option>
      ))}
    </select>
  );
  return (
    <div className="page">
      <div className="toolbar">
        {!single && choice("Earlier version", "from", first, versions.slice(0, last))}
        {!single && <span className="muted">against</span>}
        {choice("Version", "to", last, versions)}
        <span className="muted far">
          {single
            ? plural(pairs.length, "column")
            : `${plural(pairs.filter(({ changes }) => changes.length > 0).length, "column")} changed`}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="sheet scrolls" aria-label="Columns" tabIndex={0}>
        <table className="schema">
          <thead>
            <tr>
              {!single && <th colSpan={2}>Version {versions[first]?.version}</th>}
              <th colSpan={2}>Version {versions[last]?.version}</th>
              {!single && <th className="change">Change</th>}
            </tr>
          </thead>
          <tbody>
            {pairs.map(({ before, after, changes }) => (
              <tr key={JSON.stringify([before?.name, after?.name])}>
                {!single && <Cells column={before} mark={changes.length > 0 ? "bad" : undefined} />}
                <Cells column={after} mark={changes.length > 0 ? "good" : undefined} />
                {!single && (
                  <td className="change">
                    {changes.map((change) => (
                      <Badge key={change} text={label(change)} tone={toneOf(change)} />
                    ))}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </div>
  );
}

function Cells({ column, mark }: { column: Column | undefined; mark: "good" | "bad" | undefined }) {
  if (!column) return <td colSpan={2} className="absent" />;
  return (
    <>
      <td data-mark={mark}>
        <span className="column-name">
          {column.key && <KeyRound size={12} role="img" aria-label="key" />}
          {column.name}
          <Tags tags={column.tags} inherited={column.inheritedTags} />
        </span>
        {column.description && <small>{column.description}</small>}
      </td>
      <td data-mark={mark} className="code">
        {column.type}
        {!column.nullable && <span className="muted"> not null</span>}
      </td>
    </>
  );
}
