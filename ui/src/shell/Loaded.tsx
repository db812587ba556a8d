import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CloudOff, Hourglass, LockKeyhole, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Refusal } from "../api/client";

/** What stands in for a view that has nothing to show. */
export function Notice({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="notice" role="status">
      <span className="notice-icon">
        <Icon size={20} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div className="notice loading" role="status">
      <span className="spinner" />
      <p>Loading {what}…</p>
    </div>
  );
}

/** A proxy in front of a server that is down answers 502 or 504. */
function isUnreachable(error: Error | null): boolean {
  return error instanceof Refusal && [0, 502, 504].includes(error.status);
}

/** Whether an error will pass by itself once the server is back. */
export function isAway(error: Error | null): boolean {
  return isUnreachable(error) || (error instanceof Refusal && error.status === 503);
}

export function Failure({ error }: { error: Error }) {
  const status = error instanceof Refusal ? error.status : undefined;
  if (isUnreachable(error)) {
    return (
      <Notice icon={CloudOff} title="Cannot reach the server">
        Check that Headwater is running at {location.host}. This page tries again every few seconds.
      </Notice>
    );
  }
  if (status === 503) {
    return (
      <Notice icon={Hourglass} title="The server is not ready yet">
        {error.message}
      </Notice>
    );
  }
  if (status === 401 || status === 403) {
    return (
      <Notice icon={LockKeyhole} title="Not allowed">
        {error.message}
      </Notice>
    );
  }
  if (status === 404) {
    return (
      <Notice icon={SearchX} title="Not found">
        This server knows nothing by that name. Press <kbd>/</kbd> to search, or go to the{" "}
        <Link href="/">overview</Link>.
      </Notice>
    );
  }
  return (
    <Notice icon={CircleAlert} title="Cannot show this">
      {error.message}
    </Notice>
  );
}

interface Props<T> {
  query: UseQueryResult<T>;
  what: string;
  children: (data: T) => ReactNode;
}

/** A query's answer, or why there is none. The last answer stays while the server is away; `Outage` says so. */
export function Loaded<T>({ query, what, children }: Props<T>) {
  if (query.data !== undefined && (!query.error || isAway(query.error))) return children(query.data);
  return <Pending query={query} what={what} />;
}

// A query without data forgets its error each time it tries again, which would make the message flicker.
const lastErrors = new WeakMap<object, Error>();

function Pending({ query, what }: { query: UseQueryResult; what: string }) {
  if (query.error) lastErrors.set(query.refetch, query.error);
  const error = query.errorUpdateCount > 0 ? lastErrors.get(query.refetch) : undefined;
  return error ? <Failure error={error} /> : <Loading what={what} />;
}
