import {
  Activity,
  AppWindow,
  ArrowDownToLine,
  ArrowUpFromLine,
  Box,
  Cog,
  Database,
  FileStack,
  History,
  LogIn,
  LogOut,
  Network,
  Plug,
  RadioTower,
  Rows3,
  Server,
  Table2,
  Users,
  WandSparkles,
  Waves,
  Workflow,
} from "lucide-react";
import {
  siApacheairflow,
  siApachekafka,
  siApachespark,
  siClickhouse,
  siDatabricks,
  siGooglebigquery,
  siMariadb,
  siMongodb,
  siMysql,
  siPostgresql,
  siSnowflake,
  siSqlite,
} from "simple-icons";

const icons = {
  table: Table2,
  topic: Rows3,
  dataset: FileStack,
  service: Box,
  producer: ArrowUpFromLine,
  rules: WandSparkles,
  loader: ArrowDownToLine,
  feed: RadioTower,
  streams: Waves,
  connector: Plug,
  client: AppWindow,
  "consumer-group": Users,
  source: LogIn,
  processor: Cog,
  sink: LogOut,
  host: Server,
  database: Database,
  pipeline: Workflow,
  landscape: Network,
  history: History,
  status: Activity,
};

const logos = {
  postgres: siPostgresql,
  mysql: siMysql,
  mariadb: siMariadb,
  kafka: siApachekafka,
  airflow: siApacheairflow,
  spark: siApachespark,
  snowflake: siSnowflake,
  bigquery: siGooglebigquery,
  mongodb: siMongodb,
  clickhouse: siClickhouse,
  databricks: siDatabricks,
  sqlite: siSqlite,
};

export type GlyphName = keyof typeof icons | keyof typeof logos;

/** The colour says what kind of thing it is, and the glyph which engine or role. */
export interface Look {
  hue: "table" | "topic" | "dataset" | "service" | "neutral";
  glyph: GlyphName;
}

export function isIcon(name: string | undefined): name is keyof typeof icons {
  return name !== undefined && Object.hasOwn(icons, name);
}

export function isLogo(name: string | undefined): name is keyof typeof logos {
  return name !== undefined && Object.hasOwn(logos, name);
}

export function Glyph({ name, size }: { name: GlyphName; size: number }) {
  if (isLogo(name)) {
    return (
      <svg width={size} height={size} viewBox="-0.5 -0.5 25 25" aria-hidden>
        <path d={logos[name].path} fill="currentColor" stroke="currentColor" strokeWidth={0.3} />
      </svg>
    );
  }
  const Icon = icons[name];
  return <Icon size={size} strokeWidth={1.9} />;
}

export function Tile({ look, size }: { look: Look; size: number }) {
  return (
    <span className="tile" data-hue={look.hue} style={{ width: size, height: size }}>
      <Glyph name={look.glyph} size={Math.round(size * 0.58)} />
    </span>
  );
}
