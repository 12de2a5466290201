import type { FastifyReply } from "fastify";

/** It stands alone, as styles and scripts need the token too. `next` is the page to go on to. */
export function sendLoginPage(reply: FastifyReply, next: string, wasWrong: boolean): FastifyReply {
  return reply
    .status(401)
    .type("text/html; charset=utf-8")
    .send(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ffleet</title>
<link rel="icon" href="data:,">
<style>
  html { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  form { display: grid; gap: 10px; max-width: 22rem; margin: 20vh auto; padding: 0 8px }
  h1, p { margin: 0 }
  input, button { font: inherit; padding: 11px; border: 1px solid #8886; border-radius: 8px }
  button { background: #2f6fed; color: white; border: 0; cursor: pointer }
  [role=alert] { color: light-dark(#b3231c, #ff7b72) }
</style>
<form method="post" action="/login?next=${encodeURIComponent(next)}">
  <h1>ffleet</h1>
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
  ${wasWrong ? '<p role="alert">That is not this fleet’s token.</p>' : ""}
  <button>Log in</button>
  <p><small>It is <code>FFLEET_TOKEN</code>, or in the link that <code>ffleet up</code> prints.</small></p>
</form>
</html>`);
}
