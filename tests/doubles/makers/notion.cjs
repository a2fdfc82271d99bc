// What is wrong with each call. The OpenAPI document gives the types. It allows any extra member,
// so the official client's lists of parameters give the names.
const Ajv = require("ajv/dist/2020");
const endpoints = Object.values(require("@notionhq/client/build/src/api-endpoints"));

const ajv = new Ajv({ strict: false, validateFormats: false });
const ID = /[0-9a-f-]{36}|\{\w+\}/g;
const anyId = new Proxy({}, { get: () => "{id}" });

function faults(openapi, { method, path, query, body }) {
  const same = (other) => other.replace(ID, "ID") === path.replace(ID, "ID");
  const operation = openapi.paths[Object.keys(openapi.paths).find(same)]?.[method];
  const endpoint = endpoints.find((e) => e.method === method && same(`/v1/${e.path(anyId)}`));
  if (!operation || !endpoint) return [`there is no ${method} ${path}`];
  const unknown = [
    ...Object.keys(query).filter((name) => !endpoint.queryParams.includes(name)),
    ...Object.keys(body ?? {}).filter((name) => !endpoint.bodyParams.includes(name)),
  ];
  const schema = operation.requestBody?.content["application/json"].schema;
  const isValid = !body || ajv.validate({ ...schema, components: openapi.components }, body);
  return [...unknown, ...(isValid ? [] : [ajv.errorsText()])];
}

module.exports = ({ openapi, calls }) => calls.map((call) => faults(openapi, call));
