// Drives an official MCP client, and prints one JSON value a line.
// Arguments: the folder that holds node_modules, "legacy" or "modern", the URL, and a key.
// Without a key it connects through OAuth: it prints where to consent, and reads the redirect.
import { createRequire } from "node:module";
import { createInterface } from "node:readline/promises";

const [folder, era, url, key] = process.argv.slice(2);
const require = createRequire(`${folder}/`);
const { Client, StreamableHTTPClientTransport } =
  era === "modern"
    ? require("@modelcontextprotocol/client")
    : {
        ...require("@modelcontextprotocol/sdk/client/index.js"),
        ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
      };
const say = (value) => console.log(JSON.stringify(value));

const kept = {};
const redirectUrl = "http://127.0.0.1:1/callback";
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Official client", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => (kept.discovery = discovery),
  redirectToAuthorization: (address) => (kept.consentAt = address.href),
};

const newTransport = () =>
  new StreamableHTTPClientTransport(
    new URL(url),
    key ? { requestInit: { headers: { Authorization: `Bearer ${key}` } } } : { authProvider },
  );

async function connect() {
  const options = era === "modern" ? { versionNegotiation: { mode: "auto" } } : {};
  const client = new Client({ name: "test", version: "1" }, options);
  const transport = newTransport();
  await client.connect(transport);
  return [client, transport];
}

if (!key) {
  await connect().catch((error) => kept.consentAt ?? Promise.reject(error));
  say(kept.consentAt);
  const input = createInterface({ input: process.stdin });
  const answer = new URL(await input.question("")).searchParams;
  input.close();
  await newTransport().finishAuth(era === "modern" ? answer : answer.get("code"));
  // The first call then has to refresh.
  kept.tokens.access_token = "sla_expired";
}

const [client, transport] = await connect();
const call = (name, given) => client.callTool({ name, arguments: given });
const filed = await call("file_change", { kind: "post", title: "Hello", draft: "Héllo, “world”." });
const { resourceTemplates } = await client.listResourceTemplates();
const template = resourceTemplates.find(({ name }) => name === "change").uriTemplate;
say({
  version: transport.protocolVersion,
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools.map(({ name }) => name),
  filed,
  read: await client.readResource({ uri: template.replace(/{\w+}/, filed.structuredContent.id) }),
  refused: await call("file_change", { kind: "post" }),
});
await client.close();
