import "./history.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CalendarX, HistoryIcon } from "lucide-react";
import { api, json, live } from "../api/client";
import type { Changes, Node } from "../api/types";
import { Explorer } from "../lineage/Explorer";
import { graphLimit } from "../lineage/scene";
import { overviewQuery } from "../overview/OverviewPage";
import { useViewState } from "../shell/address";
import { Heading } from "../shell/Heading";
import { Loaded, Notice } from "../shell/Loaded";
import { ChangeList } from "./ChangeList";
import { changedGraph, defaultSince, momentsOf } from "./moments";
import { TimeControl } from "./TimeControl";

function useChanges(query: { node?: string; from?: string; to?: string; limit: number }, enabled = true) {
  return useQuery({
    queryKey: ["changes", query],
    queryFn: () => json(api.GET("/changes", { params: { query } })),
    placeholderData: keepPreviousData,
    enabled,
    ...live,
  });
}

export function HistoryPage() {
  const overview = useQuery(overviewQuery);
  return (
    <>
      <Heading look={{ hue: "neutral", glyph: "history" }} title="History" subtitle="What changed between two times" />
      <Loaded query={overview} what="the history">
        {({ counts: { services, tables, topics, datasets } }) => (
          <History changesOnly={services + tables + topics + datasets > graphLimit} />
        )}
      </Loaded>
    </>
  );
}

interface Props {
  /** Without it, the whole estate. */
  node?: Node;
  /** For an estate that is too large to draw. */
  changesOnly?: boolean;
}

/** The graph at one time against the graph at another. */
export function History(props: Props) {
  const query = useChanges({ node: props.node?.id, limit: 500 });
  return (
    <Loaded query={query} what="the history">
      {(all) =>
        momentsOf(all).length === 0 ? (
          <Notice icon={HistoryIcon} title="Nothing has changed yet">
            Edges, schemas and deployments are listed here as services declare them.
          </Notice>
        ) : (
          <Comparison {...props} all={all} />
        )
      }
    </Loaded>
  );
}

function Comparison({ node, changesOnly, all }: Props & { all: Changes }) {
  const state = useViewState();
  const timeOf = (name: string) => Date.parse(state.one(name) ?? "") || undefined;
  const [since, at] = [timeOf("since") ?? defaultSince(all) ?? 0, timeOf("at")];
  const period = {
    since: new Date(since).toISOString(),
    at: at === undefined ? undefined : new Date(at).toISOString(),
  };
  const ordered = since <= (at ?? since);
  const query = useChanges({ node: node?.id, from: period.since, to: period.at, limit: graphLimit / 2 }, ordered);
  return (
    <>
      <TimeControl moments={momentsOf(all)} since={since} at={at} />
      {ordered ? (
        <Loaded query={query} what="the changes">
          {(changes) => (
            <Explorer
              origin={
                node ? { node: node.id } : changesOnly ? { graph: changedGraph(changes) } : { pipeline: undefined }
              }
              name={node ? `${node.name} history` : "History"}
              period={period}
              side={<ChangeList title={node ? `Changes to ${node.name}` : "Changes"} changes={changes} />}
            />
          )}
        </Loaded>
      ) : (
        <Notice icon={CalendarX} title="The period ends before it starts">
          Choose an earlier start or a later end.
        </Notice>
      )}
    </>
  );
}
