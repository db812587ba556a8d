import { adjust, useViewState } from "../shell/address";

export function useInternalTopics(): boolean {
  return useViewState().one("internal") === "true";
}

/** The switch for the repartition and changelog topics of Streams apps. */
export function InternalTopics() {
  const shown = useInternalTopics();
  return (
    <label className="button">
      <input type="checkbox" checked={shown} onChange={() => adjust({ internal: shown ? undefined : "true" })} />
      Internal topics
    </label>
  );
}
