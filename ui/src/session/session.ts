import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, json, queries, sessionKey } from "../api/client";
import type { Right, Session } from "../api/types";

export const sessionQuery = queryOptions({
  queryKey: sessionKey,
  queryFn: () => json(api.GET("/session")),
  staleTime: 60_000,
});

/** Whether the visitor's token has a right. The server checks it again. */
export function useRight(right: Right): boolean {
  return useQuery(sessionQuery).data?.rights.includes(right) ?? false;
}

/** What one token was shown must not be there for the next. */
function begin(session: Session): void {
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== sessionKey[0] });
  queries.setQueryData(sessionKey, session);
}

export async function logIn(token: string): Promise<void> {
  begin(await json(api.POST("/session", { body: { token } })));
}

export async function logOut(): Promise<void> {
  await json(api.DELETE("/session"));
  sessionStorage.clear();
  begin({ loginRequired: true, loggedIn: false, rights: [] });
}
