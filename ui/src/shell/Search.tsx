import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SearchIcon } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, json, queries } from "../api/client";
import type { SearchResult } from "../api/types";
import { describe, lookOf } from "../nodes/appearance";
import { StateBadge } from "../nodes/Badge";
import { Tile } from "../nodes/Tile";
import { nodeAddress } from "./address";
import { Loaded } from "./Loaded";

/** The search button, and the dialog that it, `/` and Ctrl-K open. */
export function Search() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKey(event: globalThis.KeyboardEvent) {
      const typing = event.target instanceof Element && event.target.matches("input:not([type=range]), textarea");
      if (event.ctrlKey || event.metaKey ? event.key.toLowerCase() === "k" : event.key === "/" && !typing) {
        event.preventDefault();
        setOpen(true);
      }
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <>
      <button type="button" className="button search-button" aria-keyshortcuts="/" onClick={() => setOpen(true)}>
        <SearchIcon size={14} />
        <span>Search</span>
        <kbd aria-hidden>/</kbd>
      </button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function searchQuery(q: string) {
  return {
    queryKey: ["search", q],
    queryFn: () => json(api.GET("/search", { params: { query: { q, limit: 30 } } })),
    staleTime: 2000,
  };
}

function SearchDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const options = searchQuery(text.trim());
  const query = useQuery({ ...options, placeholderData: keepPreviousData });
  const found = query.data?.results.length ?? 0;
  useEffect(() => dialog.current?.showModal(), []);

  function go(result: SearchResult | undefined) {
    if (!result) return;
    dialog.current?.close();
    navigate(nodeAddress(result.id, "", { column: result.matchedOn === "column" ? result.matched : undefined }));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.nativeEvent.isComposing) {
      // A quick typist presses Enter while the results for the text before are still on screen.
      queries.fetchQuery(options).then(
        ({ results }) => go(results[active]),
        () => query.refetch(),
      );
    } else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && found > 0) {
      event.preventDefault();
      const next = (active + (event.key === "ArrowDown" ? 1 : found - 1)) % found;
      setActive(next);
      document.getElementById(`result-${next}`)?.scrollIntoView({ block: "nearest" });
    }
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop does what Escape does
    <dialog
      ref={dialog}
      className="search"
      aria-label="Search"
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && dialog.current.close()}
    >
      <div className="search-field">
        <SearchIcon size={17} />
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded={found > 0}
          aria-controls="results"
          aria-activedescendant={found > 0 ? `result-${active}` : undefined}
          placeholder="A name, column, host, owner or tag"
          maxLength={1000}
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setText(event.target.value);
            setActive(0);
          }}
        />
        <kbd>esc</kbd>
      </div>
      <Loaded query={query} what="results">
        {({ results }) =>
          results.length === 0 ? (
            <p className="search-empty" role="status">
              No name, column, host, owner or tag contains “{text.trim()}”.
            </p>
          ) : (
            <div id="results" role="listbox" aria-label="Results">
              {results.map((result, index) => (
                <button
                  key={result.id}
                  id={`result-${index}`}
                  type="button"
                  role="option"
                  aria-selected={index === active}
                  tabIndex={-1}
                  onPointerMove={() => setActive(index)}
                  onClick={() => go(result)}
                >
                  <Tile look={lookOf(result)} size={28} />
                  <span className="stack">
                    <strong>{result.name}</strong>
                    <small>
                      {describe(result)} · {result.namespace}
                    </small>
                  </span>
                  {result.matchedOn !== "name" && (
                    <span className="chip">
                      {result.matchedOn} <b>{result.matched}</b>
                    </span>
                  )}
                  <StateBadge of={result} />
                </button>
              ))}
            </div>
          )
        }
      </Loaded>
    </dialog>
  );
}
