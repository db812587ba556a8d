import { useMemo } from "react";
// Unlike wouter's main hook, this one leaves the query encoded, so a name that holds "%20" is decoded once.
import { navigate, useSearch } from "wouter/use-browser-location";

export type Settings = Record<string, string | readonly string[] | undefined>;

/** A path with a query: `settings` on top of `base`. An undefined setting is left out. */
export function address(path: string, settings: Settings = {}, base = ""): string {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(settings)) {
    query.delete(name);
    for (const each of [value ?? []].flat()) query.append(name, each);
  }
  return query.size === 0 ? path : `${path}?${query}`;
}

export function nodeAddress(id: string, view = "", settings: Settings = {}): string {
  return address(`/nodes/${encodeURIComponent(id)}${view && `/${view}`}`, settings);
}

/** Changes the state of the current view. Back then returns to the view before, not to each click within this one. */
export function adjust(settings: Settings): void {
  navigate(address(location.pathname, settings, location.search), { replace: true });
}

export interface ViewState {
  one(name: string): string | undefined;
  all(name: string): string[];
}

/** The state of the current view, all of which is in the URL. */
export function useViewState(): ViewState {
  const search = useSearch();
  return useMemo(() => {
    const query = new URLSearchParams(search);
    return { one: (name) => query.get(name) ?? undefined, all: (name) => query.getAll(name) };
  }, [search]);
}

export function toggled(values: readonly string[], value: string): string[] {
  return values.includes(value) ? values.filter((each) => each !== value) : [...values, value];
}
