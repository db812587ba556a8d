import { type ReactNode, useState } from "react";
import { count } from "../text/format";

/** The start of a long list, and a button for more of it. */
export function Paged<T>({
  items,
  size = 100,
  children,
}: {
  items: T[];
  size?: number;
  children(shown: T[]): ReactNode;
}) {
  const [most, setMost] = useState(size);
  const left = items.length - most;
  return (
    <>
      {children(items.slice(0, most))}
      {left > 0 && (
        <button type="button" className="button quiet show-more" onClick={() => setMost(most * 3)}>
          Show more ({count(left)} left)
        </button>
      )}
    </>
  );
}
