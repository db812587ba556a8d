import { keepPreviousData, useQuery } from "@tanstack/react-query";
import ELK from "elkjs/lib/elk-api";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import { useMemo } from "react";
import type { Drawing } from "./drawing";
import { type Layout, layOut, shapeOf } from "./layout";
import { fontsLoaded, widthOf } from "./measure";

const elk = new ELK({ workerUrl, algorithms: ["layered"] });

// ELK's first layout takes several times as long as later ones, so it is spent while the first reply is under way.
void elk.layout({
  id: "root",
  children: ["a", "b"].map((id) => ({ id, width: 1, height: 1 })),
  edges: [{ id: "e", sources: ["a"], targets: ["b"] }],
});

export interface Placed {
  drawing: Drawing;
  layout: Layout;
  frame: string;
}

/** Lays a drawing out in a worker. While a new shape is being laid out, the one before stays. */
export function useLayout(drawing: Drawing, frame: string, gap: number) {
  const shape = useMemo(() => shapeOf(drawing), [drawing]);
  const { data, isPlaceholderData, error } = useQuery({
    queryKey: ["layout", shape, gap],
    queryFn: async (): Promise<Placed> => {
      await fontsLoaded;
      return { drawing, frame, layout: await layOut(elk, drawing, widthOf, gap) };
    },
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 60_000,
    structuralSharing: false,
  });
  const placed = useMemo(
    () => (data && !isPlaceholderData ? { drawing, frame, layout: data.layout } : data),
    [data, isPlaceholderData, drawing, frame],
  );
  return { placed, busy: isPlaceholderData || !data, error };
}
