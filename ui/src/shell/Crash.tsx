import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Notice } from "./Loaded";

/** Keeps a fault in one view from blanking the whole page. */
export class Crash extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    if (this.state.error === undefined) return this.props.children;
    return (
      <Notice icon={CircleAlert} title="This view failed">
        Reload the page. If it fails again, please report it with this address and message: {String(this.state.error)}
      </Notice>
    );
  }
}
