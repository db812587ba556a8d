import { QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { Problem, paths } from "./types";

export const apiRoot = "/api/v1";
export const api = createClient<paths>({ baseUrl: apiRoot });
/** For the routes outside `apiRoot`. */
export const root = createClient<paths>();

/** A reply other than 2xx or, with status 0, no reply at all. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

/** The JSON body of a reply. Routes that can also export text do so only when asked for a `format`. */
export async function json<T>(
  request: Promise<{ data?: T; error?: Partial<Problem>; response: Response }>,
): Promise<Exclude<T, string>> {
  const { data, error, response } = await request.catch((cause) => {
    throw new Refusal(0, `Cannot reach the server: ${cause}`);
  });
  if (!response.ok) throw new Refusal(response.status, error?.detail ?? `The server answered ${response.status}.`);
  return data as Exclude<T, string>;
}

const pollMs = 3000;

/** Options of a query whose answer changes while it is on screen. */
export const live = { refetchInterval: pollMs };

export const sessionKey = ["session"];

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    // The login has run out, or the server has other tokens now.
    onError: (error) =>
      error instanceof Refusal && error.status === 401 && queries.invalidateQueries({ queryKey: sessionKey }),
  }),
  defaultOptions: {
    mutations: { networkMode: "always" },
    queries: {
      retry: false,
      // The server may be on this machine, so the browser's idea of being offline says nothing.
      networkMode: "always",
      refetchInterval: (query) => (query.state.status === "error" ? pollMs : false),
    },
  },
});

export function nodeQuery(id: string, at?: string) {
  return queryOptions({
    queryKey: ["node", id, at],
    queryFn: () => json(api.GET("/nodes/{id}", { params: { path: { id }, query: { at } } })),
  });
}
