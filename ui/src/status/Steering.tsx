import "./status.css";
import { useMutation } from "@tanstack/react-query";
import { Camera, Pause, Play, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { api, json, queries } from "../api/client";
import type { Node } from "../api/types";
import { useRight } from "../session/session";

type Verb = "pause" | "resume" | "snapshot" | "remove";

interface Order {
  service: Node;
  verb: Verb;
  table?: string;
}

const doing: Record<Verb, string> = {
  pause: "Pausing",
  resume: "Resuming",
  snapshot: "Asking for a snapshot for",
  remove: "Removing",
};

const losses: Record<string, string> = {
  producer:
    "It stops on every host and leaves the graph. In PostgreSQL its slot is dropped, so it can come back only with a new snapshot of all its tables. Its topics stay.",
  rules: "It stops on every host and leaves the graph. Its topics stay.",
  loader: "It stops on every host and leaves the graph. Its tables stay, and no longer follow their sources.",
};

function send({ service, verb, table }: Order) {
  const path = { id: service.id };
  return json(
    verb === "snapshot"
      ? api.POST("/services/{id}/snapshot", { params: { path, query: { table: table || undefined } } })
      : api.POST(`/services/{id}/${verb}`, { params: { path } }),
  );
}

/** Buttons for any number of services, and one place that tells how the last order went. */
export function useSteering(): { buttons(service: Node): ReactNode; report: ReactNode } {
  const allowed = useRight("admin");
  const [asked, setAsked] = useState<Order>();
  const order = useMutation({
    mutationFn: send,
    onSettled: () =>
      Promise.all(["services", "node", "scene"].map((key) => queries.invalidateQueries({ queryKey: [key] }))),
  });

  function buttons(service: Node) {
    if (!allowed || !Object.hasOwn(losses, service.role ?? "")) return null;
    const button = (verb: Verb, name: string, icon: ReactNode) => (
      <button
        type="button"
        className="button"
        aria-label={`${name} ${service.name}`}
        disabled={order.isPending}
        onClick={() => (verb === "pause" || verb === "resume" ? order.mutate : setAsked)({ service, verb })}
      >
        {icon} {name}
      </button>
    );
    const halted = service.state === "paused" || service.state === "failed";
    // A service that runs nowhere may or may not have been paused.
    const absent = service.state === "down" || service.state === "stopped";
    return (
      <div className="actions">
        {!halted && button("pause", "Pause", <Pause size={13} />)}
        {(halted || absent) && button("resume", "Resume", <Play size={13} />)}
        {button("snapshot", "Snapshot", <Camera size={13} />)}
        {button("remove", "Remove", <Trash2 size={13} />)}
      </div>
    );
  }

  const report = (
    <>
      <div role="status" className="steered">
        {order.isPending && (
          <p className="block">
            {doing[order.variables.verb]} {order.variables.service.name}…
          </p>
        )}
        {order.data && <p className="block">{order.data.message}</p>}
        {order.error && <p className="error">{order.error.message}</p>}
      </div>
      {asked && <Confirmation order={asked} onConfirm={order.mutate} onClose={() => setAsked(undefined)} />}
    </>
  );
  return { buttons, report };
}

interface Props {
  order: Order;
  onConfirm(order: Order): void;
  onClose(): void;
}

function Confirmation({ order, onConfirm, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const [typed, setTyped] = useState("");
  useEffect(() => dialog.current?.showModal(), []);
  const { name, role = "" } = order.service;
  const removes = order.verb === "remove";
  return (
    <dialog ref={dialog} className="confirmation" aria-labelledby={heading} onClose={onClose}>
      <form method="dialog" onSubmit={() => onConfirm(removes ? order : { ...order, table: typed.trim() })}>
        <h2 id={heading}>{removes ? `Remove ${name}?` : `Take a new snapshot for ${name}?`}</h2>
        <p className="muted">
          {removes
            ? losses[role]
            : "The tables are read again from their source, while changes keep flowing. Mirrors then lose the rows that the source no longer has."}
        </p>
        <label>
          {removes ? `Type ${name} to confirm` : "Table or pattern; leave it empty for all"}
          <input
            value={typed}
            autoComplete="off"
            spellCheck={false}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        <div className="actions">
          <button type="button" className="button far" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button
            type="submit"
            className={removes ? "button danger" : "button accent"}
            disabled={removes && typed.trim() !== name}
          >
            {removes ? "Remove" : "Take snapshot"}
          </button>
        </div>
      </form>
    </dialog>
  );
}
