import { useViewState } from "../shell/address";
import { Heading } from "../shell/Heading";
import { Explorer } from "./Explorer";

export function PipelinePage() {
  const name = useViewState().one("name") ?? "";
  return (
    <>
      <Heading look={{ hue: "neutral", glyph: "pipeline" }} title={name} subtitle="Pipeline" />
      <Explorer key={name} origin={{ pipeline: name }} name={name} />
    </>
  );
}
