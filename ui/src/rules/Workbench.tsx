import "./rules.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, Copy, FlaskConical, RefreshCw } from "lucide-react";
import { useEffect, useState } from "react";
import { api, json } from "../api/client";
import type { NodeDetails, RuleService, Trial } from "../api/types";
import { Loaded, Notice } from "../shell/Loaded";
import { Editor } from "./Editor";
import { Results } from "./Results";
import { asYaml } from "./yaml";

const typingMs = 250;
const example = `# Write steps as in the pipeline file, for example:
# - set: {gross: amount * 1.19}
# - check: amount is not negative
#   that: amount >= 0
# - filter: status <> 'draft'
`;

/** Tries steps on a topic's recent records. For a rule service, it begins with that service's steps. */
export function Workbench({ node }: { node: NodeDetails }) {
  const isTopic = node.kind === "topic";
  const query = useQuery({ queryKey: ["rules"], queryFn: () => json(api.GET("/rules")) });
  return (
    <Loaded query={query} what="the rules">
      {({ services }) => {
        const service = isTopic
          ? { name: "my-rules", from: node.name, to: `${node.name}_cleansed`, steps: example }
          : services.find(({ name }) => name === node.name);
        return service ? (
          <Bench service={service} />
        ) : (
          <Notice icon={FlaskConical} title="This server does not have the service's steps">
            They are in another pipeline file. Open the workbench of the topic that it reads, and paste them there.
          </Notice>
        );
      }}
    </Loaded>
  );
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), typingMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Bench({ service }: { service: RuleService }) {
  // A draft outlives a look at another page.
  const draft = `workbench ${service.name} ${service.from}`;
  const [steps, setSteps] = useState(() => sessionStorage.getItem(draft) ?? service.steps);
  const [sample, setSample] = useState("");
  const [copied, setCopied] = useState<string>();
  const [lastGood, setLastGood] = useState<Trial>();
  const request = { topic: service.from, steps: useSettled(steps), sample: useSettled(sample) };
  const query = useQuery({
    queryKey: ["trial", request],
    queryFn: () => json(api.POST("/rules/try", { body: request })),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const { inputs = [], mistakes = [], trial } = query.data ?? {};
  if (trial && trial !== lastGood) setLastGood(trial);
  const yaml = asYaml({ ...service, steps });

  function edit(text: string) {
    setSteps(text);
    sessionStorage.setItem(draft, text);
  }

  return (
    <div className="bench">
      <section className="bench-steps" aria-label="Rules">
        <div className="toolbar">
          <h2>Steps on {service.from}</h2>
          <button
            type="button"
            className="button far"
            disabled={steps === service.steps}
            onClick={() => edit(service.steps)}
          >
            Reset
          </button>
          {/* Browsers have no clipboard for a page that is neither local nor on HTTPS. */}
          {navigator.clipboard && (
            <button
              type="button"
              className="button"
              onClick={() => navigator.clipboard.writeText(yaml).then(() => setCopied(yaml))}
            >
              {copied === yaml ? <Check size={13} /> : <Copy size={13} />} {copied === yaml ? "Copied" : "Copy YAML"}
            </button>
          )}
        </div>
        <Editor
          label="Steps"
          value={steps}
          onChange={edit}
          wrong={mistakes.filter((each) => each.in === "steps").map(({ line }) => line)}
        />
        <div role="alert" className="bench-mistakes">
          {mistakes.map(({ in: part, line, message }) => (
            <p key={`${part}${line}${message}`} className="error code">
              {line !== undefined && `Line ${line} of the ${part}: `}
              {message}
            </p>
          ))}
        </div>
        <details open>
          <summary>Columns</summary>
          <p className="bench-columns">
            {inputs.map(({ name, type }) => (
              <span key={name} className="code">
                {name} <small>{type}</small>
              </span>
            ))}
          </p>
        </details>
        <details>
          <summary>Rows of your own, as JSON Lines</summary>
          <Editor
            label="Sample"
            value={sample}
            onChange={setSample}
            wrong={mistakes.filter((each) => each.in === "sample").map(({ line }) => line)}
          />
        </details>
      </section>
      <section className="bench-results" aria-label="Results">
        <div className="toolbar">
          <h2>{sample.trim() ? "Your rows" : "Recent records"}</h2>
          <span className="muted">{trial || !lastGood ? "Nothing is written." : "From before the mistake."}</span>
          <button type="button" className="button far" onClick={() => query.refetch()}>
            <RefreshCw size={13} /> Refresh
          </button>
        </div>
        <Loaded query={query} what="the records">
          {() => lastGood && <Results trial={lastGood} />}
        </Loaded>
      </section>
    </div>
  );
}
