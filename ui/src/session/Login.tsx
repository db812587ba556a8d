import "./session.css";
import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { useState } from "react";
import { logIn, logOut } from "./session";

/** Stands in for every view until the server has taken a token. The address stays, so a link leads on afterwards. */
export function Login() {
  const [token, setToken] = useState("");
  const login = useMutation({ mutationFn: () => logIn(token), gcTime: 0 });
  return (
    <form
      className="sheet login"
      onSubmit={(event) => {
        event.preventDefault();
        login.mutate();
      }}
    >
      <title>Log in · Headwater</title>
      <img src="/logo.svg" alt="" width={32} height={32} />
      <h1>Log in to Headwater</h1>
      <p className="muted">
        This server needs one of the tokens under <span className="code">server.tokens</span> in its pipeline file.
      </p>
      <label>
        Token
        <input
          type="password"
          name="token"
          autoComplete="current-password"
          required
          // biome-ignore lint/a11y/noAutofocus: it is all there is on the page
          autoFocus
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
      </label>
      {login.error && (
        <p className="error" role="alert">
          {login.error.message}
        </p>
      )}
      <button type="submit" className="button accent" disabled={login.isPending}>
        Log in
      </button>
    </form>
  );
}

export function LogOutButton() {
  const logout = useMutation({ mutationFn: logOut });
  return (
    <button
      type="button"
      className="button quiet square"
      title={logout.error ? "Still logged in: the server does not answer" : "Log out"}
      onClick={() => logout.mutate()}
    >
      <LogOut size={15} data-tone={logout.error ? "bad" : undefined} />
    </button>
  );
}
