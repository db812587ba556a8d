import { useQuery } from "@tanstack/react-query";
import { Activity, Contrast, History, LayoutDashboard, type LucideIcon, Network, SearchX } from "lucide-react";
import { useEffect } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { HistoryPage } from "../history/HistoryPage";
import { HostImpactPage } from "../impact/ImpactView";
import { LandscapePage } from "../landscape/LandscapePage";
import { PipelinePage } from "../lineage/PipelinePage";
import { NodePage } from "../nodes/NodePage";
import { OverviewPage } from "../overview/OverviewPage";
import { Login, LogOutButton } from "../session/Login";
import { sessionQuery } from "../session/session";
import { StatusPage } from "../status/StatusPage";
import { Crash } from "./Crash";
import { Notice } from "./Loaded";
import { Outage } from "./Outage";
import { Search } from "./Search";
import { switchTheme } from "./theme";

const sections: [path: string, name: string, icon: LucideIcon][] = [
  ["/", "Overview", LayoutDashboard],
  ["/status", "Status", Activity],
  ["/landscape", "Landscape", Network],
  ["/history", "History", History],
];

export function App() {
  const [location] = useLocation();
  // On a phone the whole page scrolls, and each view starts at its top.
  useEffect(() => void scrollTo(0, 0), [location]);
  const session = useQuery(sessionQuery);
  // If the server does not answer, the views say so.
  if (session.isPending && session.errorUpdateCount === 0) return null;
  if (session.data?.loginRequired && !session.data.loggedIn) {
    return (
      <main>
        <Login />
      </main>
    );
  }
  return (
    <>
      <header className="top">
        <Link href="/" className="brand">
          <img src="/logo.svg" alt="" width={22} height={22} />
          <span className="wide">Headwater</span>
        </Link>
        <nav aria-label="Sections">
          {sections.map(([path, name, Icon]) => (
            <Link key={path} href={path} className="button quiet" aria-current={location === path ? "page" : undefined}>
              <Icon size={15} />
              <span className="wide">{name}</span>
            </Link>
          ))}
        </nav>
        <Search />
        <button type="button" className="button quiet square" title="Switch theme" onClick={switchTheme}>
          <Contrast size={15} />
        </button>
        {session.data?.loggedIn && <LogOutButton />}
      </header>
      <Outage />
      <main>
        <Crash key={location}>
          <Switch>
            <Route path="/" component={OverviewPage} />
            <Route path="/nodes/:id/:view?">{({ id, view }) => <NodePage key={id} id={id} view={view ?? ""} />}</Route>
            <Route path="/pipeline" component={PipelinePage} />
            <Route path="/status" component={StatusPage} />
            <Route path="/landscape" component={LandscapePage} />
            <Route path="/host" component={HostImpactPage} />
            <Route path="/history" component={HistoryPage} />
            <Route>
              <title>Not found · Headwater</title>
              <h1 className="unseen">Not found</h1>
              <Notice icon={SearchX} title="There is no such page">
                Press <kbd>/</kbd> to search, or go to the <Link href="/">overview</Link>.
              </Notice>
            </Route>
          </Switch>
        </Crash>
      </main>
    </>
  );
}
