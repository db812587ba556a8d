import { Link } from "wouter";
import type { Node } from "../api/types";
import { nodeAddress } from "../shell/address";
import { describe, lookOf } from "./appearance";
import { Tile } from "./Tile";

export function NodeLink({ node, href = nodeAddress(node.id) }: { node: Node; href?: string }) {
  return (
    <Link href={href} className="node-link" title={`${node.name}\n${describe(node)} · ${node.namespace}`}>
      <Tile look={lookOf(node)} size={20} />
      <span>{node.name}</span>
    </Link>
  );
}
