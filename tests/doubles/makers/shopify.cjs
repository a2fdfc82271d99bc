// Reads {schema, calls} and prints what Shopify's schema finds wrong with each query and its variables.
const graphql = require("graphql");

const { schema: introspection, calls } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const schema = graphql.buildClientSchema(introspection);
const rules = [...graphql.specifiedRules, graphql.NoDeprecatedCustomRule];

function faults({ query, variables }) {
  const document = graphql.parse(query);
  const declared = document.definitions[0].variableDefinitions;
  const { errors = [] } = graphql.getVariableValues(schema, declared, variables);
  return [...graphql.validate(schema, document, rules), ...errors].map((error) => error.message);
}

console.log(JSON.stringify(calls.map(faults)));
