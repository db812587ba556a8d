import { useQuery } from "@tanstack/react-query";
import { Radar, Server } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api, json, live } from "../api/client";
import type { Landscape } from "../api/types";
import { Panel, PanelName, Section } from "../details/Panel";
import type { CardAction } from "../diagram/CardView";
import { Diagram } from "../diagram/Diagram";
import { Badge } from "../nodes/Badge";
import { NodeLink } from "../nodes/NodeLink";
import type { Look } from "../nodes/Tile";
import { address, adjust, nodeAddress, useViewState } from "../shell/address";
import { Filter, Heading } from "../shell/Heading";
import { Loaded, Notice } from "../shell/Loaded";
import { Paged } from "../shell/Paged";
import { count, plural } from "../text/format";
import {
  type Deployed,
  describeSystem,
  drawLandscape,
  hostId,
  hostStates,
  hostsToDraw,
  lookOfSystem,
  mostHosts,
  statusOfInstance,
  systemId,
} from "./draw";

export function LandscapePage() {
  const filter = useViewState().one("filter") ?? "";
  const query = useQuery({ queryKey: ["landscape"], queryFn: () => json(api.GET("/landscape")), ...live });
  return (
    <>
      <Heading
        look={{ hue: "neutral", glyph: "landscape" }}
        title="Landscape"
        subtitle="Hosts, what runs on them, and the databases and clusters that they use"
      >
        <Filter
          label="Filter by host, service or system"
          value={filter}
          onChange={(text) => adjust({ filter: text || undefined })}
        />
      </Heading>
      <Loaded query={query} what="the landscape">
        {(landscape) => <Picture landscape={landscape} filter={filter} />}
      </Loaded>
    </>
  );
}

function Picture({ landscape: { hosts, systems, truncated }, filter }: { landscape: Landscape; filter: string }) {
  const selected = useViewState().one("select");
  const { drawn, matching } = useMemo(() => hostsToDraw(hosts, filter, selected), [hosts, filter, selected]);
  const drawing = useMemo(() => drawLandscape(drawn, systems, selected), [drawn, systems, selected]);
  const host = hosts.find((each) => hostId(each) === selected);
  const system = systems.find(({ namespace }) => systemId(namespace) === selected);

  function onAction(card: string, action: CardAction) {
    const service = action.type === "row" && action.row.split(" ")[0];
    if (service) navigate(nodeAddress(service));
    else adjust({ select: card });
  }

  if (matching === 0) {
    return (
      <Notice icon={Server} title={hosts.length === 0 ? "No host has reported yet" : "Nothing matches"}>
        {hosts.length === 0
          ? "Headwater's services, and Kafka apps with its reporter, say where they run. Plain OpenLineage events do not."
          : `No host, service or system contains “${filter}”.`}
      </Notice>
    );
  }
  return (
    <div className="workspace">
      <Diagram
        drawing={drawing}
        name="Landscape"
        frame={filter}
        gap={150}
        onAction={onAction}
        tools={
          <>
            {matching > mostHosts && (
              <p className="remark">
                {mostHosts} of {count(matching)} hosts, those in trouble first. Filter to see others.
              </p>
            )}
            {truncated && (
              <p className="remark">
                The estate has more instances or systems than are listed here. Search finds every host.
              </p>
            )}
          </>
        }
      />
      {host && (
        <Users
          look={{ hue: "neutral", glyph: "host" }}
          name={host.name}
          summary={
            <>
              Host <Badge {...hostStates[host.state]} />
            </>
          }
          host={host.name}
          title="Runs here"
          instances={host.instances}
        />
      )}
      {system && (
        <Users
          look={lookOfSystem(system)}
          name={system.namespace}
          summary={describeSystem(system)}
          host={system.host}
          title="Used by"
          instances={hosts
            .flatMap((each) => each.instances)
            .filter(({ reads, writes }) => [...reads, ...writes].includes(system.namespace))}
        />
      )}
    </div>
  );
}

interface UsersProps {
  look: Look;
  name: string;
  summary: ReactNode;
  host: string | undefined;
  title: string;
  instances: Deployed[];
}

/** A host or a system, and the instances that depend on it. */
function Users({ look, name, summary, host, title, instances }: UsersProps) {
  return (
    <Panel name="Details" onClose={() => adjust({ select: undefined })}>
      <section>
        <PanelName look={look} name={name}>
          {summary}
        </PanelName>
        {host && (
          <div className="actions">
            <Link className="button" href={address("/host", { name: host })}>
              <Radar size={13} /> If this host fails
            </Link>
          </div>
        )}
      </section>
      <Section title={title} aside={plural(instances.length, "instance")}>
        <Paged items={instances}>
          {(shown) => (
            <ul className="entries">
              {shown.map((instance) => {
                const status = statusOfInstance(instance);
                return (
                  <li key={`${instance.service.id} ${instance.id}`} title={`On ${instance.host}`}>
                    <NodeLink node={instance.service} />
                    {status && <Badge {...status} />}
                  </li>
                );
              })}
            </ul>
          )}
        </Paged>
      </Section>
    </Panel>
  );
}
