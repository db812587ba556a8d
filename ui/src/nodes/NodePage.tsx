import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { live, nodeQuery } from "../api/client";
import type { NodeDetails } from "../api/types";
import { FeedView } from "../feeds/FeedView";
import { History } from "../history/HistoryPage";
import { NodeImpact } from "../impact/ImpactView";
import { Explorer } from "../lineage/Explorer";
import { QualityView } from "../rules/QualityView";
import { Workbench } from "../rules/Workbench";
import { SchemaView } from "../schema/SchemaView";
import { useRight } from "../session/session";
import { nodeAddress } from "../shell/address";
import { Heading } from "../shell/Heading";
import { Loaded, Notice } from "../shell/Loaded";
import { TopologyView } from "../topology/TopologyView";
import { TraceView } from "../trace/TraceView";
import { describe, lookOf } from "./appearance";
import { Badge, StateBadge } from "./Badge";

interface View {
  path: string;
  name: string;
  content: ReactNode;
  /** Whether it needs the right `data`. */
  showsRows?: boolean;
}

function viewsOf(node: NodeDetails): View[] {
  return [
    { path: "", name: "Lineage", content: <Explorer origin={{ node: node.id }} name={node.name} /> },
    { path: "impact", name: "Impact", content: <NodeImpact node={node} /> },
    { path: "schema", name: "Schema", content: node.kind !== "service" && <SchemaView id={node.id} /> },
    {
      path: "topology",
      name: "Topology",
      content: node.topology && <TopologyView name={node.name} topology={node.topology} />,
    },
    { path: "quality", name: "Quality", content: node.role === "rules" && <QualityView node={node} /> },
    { path: "feed", name: "Feed", showsRows: true, content: node.role === "feed" && <FeedView name={node.name} /> },
    {
      path: "trace",
      name: "Trace",
      showsRows: true,
      content: (node.kind === "topic" || node.kind === "table") && <TraceView node={node} />,
    },
    {
      path: "workbench",
      name: "Workbench",
      showsRows: true,
      content: (node.kind === "topic" || node.role === "rules") && <Workbench node={node} />,
    },
    { path: "history", name: "History", content: <History node={node} /> },
  ].filter(({ content }) => content);
}

/** One table, topic or service, with a tab for each way to look at it. */
export function NodePage({ id, view }: { id: string; view: string }) {
  const query = useQuery({ ...nodeQuery(id), ...live });
  const seesRows = useRight("data");
  return (
    <Loaded query={query} what="the node">
      {(node) => {
        const views = viewsOf(node);
        return (
          <>
            <Heading
              look={lookOf(node)}
              title={node.name}
              subtitle={`${describe(node)} · ${node.namespace}`}
              beside={node.retiredAt ? <Badge text="Retired" tone="neutral" /> : <StateBadge of={node} />}
            >
              <nav className="tabs" aria-label="Views">
                {views
                  .filter(({ showsRows }) => seesRows || !showsRows)
                  .map(({ path, name }) => (
                    <Link key={path} href={nodeAddress(id, path)} aria-current={path === view ? "page" : undefined}>
                      {name}
                    </Link>
                  ))}
              </nav>
            </Heading>
            {views.find(({ path }) => path === view)?.content ?? (
              <Notice icon={SearchX} title="There is no such view">
                Choose one of the tabs above.
              </Notice>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
