// A stand-in for MemCode on loopback: a real OAuth server, with a scripted search route.
// Usage: node memcode.js KEY CERTIFICATE. It prints its port, and then takes one JSON line of
// settings at a time on stdin, answering each with the requests it has had.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import Provider from "oidc-provider";

const RESOURCE = "https://memory.memcode.in";
const OAUTH = "/auth/mcp/oauth";
const settings = { results: [], search: 200, revoke: 200, scope: null, lifetime: 3600 };
const requests = [];

const provider = new Provider(`${RESOURCE}/`, {
  routes: {
    authorization: "/oauth/authorize",
    registration: `${OAUTH}/register`,
    token: `${OAUTH}/token`,
    revocation: `${OAUTH}/revoke`,
  },
  scopes: ["openid", "offline_access", "memory:read", "memory:write"],
  pkce: { required: () => true },
  clientBasedCORS: () => true,
  issueRefreshToken: () => true,
  expiresWithSession: () => false,
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  ttl: { AccessToken: () => settings.lifetime },
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: () => ({ scope: "memory:read memory:write", audience: RESOURCE }),
    },
  },
});

provider.use(async (context, next) => {
  await next();
  const grant = context.oidc?.params?.grant_type;
  requests.push({ path: context.path, status: context.status, grant, query: context.query });
  if (grant && context.status === 200) {
    Object.assign(context.body, {
      resource: RESOURCE,
      scope: settings.scope ?? context.body.scope,
    });
    requests.at(-1).tokens = [context.body.access_token, context.body.refresh_token];
  }
});

async function consent(request, response, decision) {
  const { params } = await provider.interactionDetails(request, response);
  if (!decision) {
    response.writeHead(200, {
      "Content-Type": "text/html",
      "Cross-Origin-Opener-Policy": "same-origin",
    });
    return response.end(`<title>Consent</title><form>
      <button name="decision" value="allow">Authorize</button>
      <button name="decision" value="deny">Decline</button></form>`);
  }
  if (decision === "deny") {
    return provider.interactionFinished(request, response, { error: "access_denied" });
  }
  const grant = new provider.Grant({ accountId: "owner", clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(RESOURCE, params.scope);
  const result = { login: { accountId: "owner" }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

async function search(request, response) {
  const token = await provider.AccessToken.find(request.headers.authorization?.slice(7));
  const status = token?.aud === RESOURCE && token.scope === "memory:read" ? settings.search : 401;
  requests.push({ path: request.url, status, body: await json(request), headers: request.headers });
  response.writeHead(status, { "Content-Type": "application/json", Location: "/elsewhere" });
  response.end(JSON.stringify({ status: "ok", data: { results: settings.results } }));
}

const oauth = provider.callback();
const [key, cert] = process.argv.slice(2).map((path) => readFileSync(path));
const server = createServer({ key, cert }, (request, response) => {
  const { pathname, searchParams } = new URL(request.url, RESOURCE);
  response.setHeader("Access-Control-Allow-Origin", "*");
  response.setHeader("Access-Control-Allow-Headers", "authorization, content-type");
  if (request.method === "OPTIONS") return response.writeHead(204).end();
  if (pathname === "/health") return response.end("stand-in");
  if (pathname === "/v2/memory/search") return search(request, response);
  if (pathname.startsWith("/interaction/")) {
    return consent(request, response, searchParams.get("decision"));
  }
  if (pathname === `${OAUTH}/revoke` && settings.revoke !== 200) {
    return response.writeHead(settings.revoke).end();
  }
  return oauth(request, response);
});

// The library's notices go to stdout, which is ours.
console.info = console.error;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
for await (const line of createInterface({ input: process.stdin })) {
  Object.assign(settings, JSON.parse(line));
  console.log(JSON.stringify(requests.splice(0)));
}
process.exit();
