import { notifyManager } from "@tanstack/react-query";
import { CloudOff } from "lucide-react";
import { useSyncExternalStore } from "react";
import { queries } from "../api/client";
import { moment } from "../text/format";
import { isAway } from "./Loaded";

const cache = queries.getQueryCache();

function subscribe(listener: () => void): () => void {
  return cache.subscribe(notifyManager.batchCalls(listener));
}

function staleSince(): number | undefined {
  return cache.findAll({ type: "active" }).find(({ state }) => state.data !== undefined && isAway(state.error))?.state
    .dataUpdatedAt;
}

/** Says that what is on screen is no longer live. */
export function Outage() {
  const since = useSyncExternalStore(subscribe, staleSince);
  if (since === undefined) return null;
  return (
    <p className="outage" role="alert">
      <CloudOff size={15} />
      The server does not answer. This is how things stood on {moment(since)}; trying again.
    </p>
  );
}
