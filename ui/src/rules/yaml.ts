import type { RuleService } from "../api/types";

/** The service as a pipeline file has it. */
export function asYaml({ name, from, to, steps }: RuleService): string {
  const indented = steps.trimEnd().replace(/^(?=.)/gm, "      ");
  return `rules:\n  ${name}:\n    from: ${from}\n    to: ${to}\n    steps:\n${indented}\n`;
}
