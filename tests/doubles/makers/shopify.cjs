// What Shopify's schema finds wrong with each query and its variables.
const graphql = require("graphql");

const rules = [...graphql.specifiedRules, graphql.NoDeprecatedCustomRule];

function faults(schema, { query, variables }) {
  const document = graphql.parse(query);
  const declared = document.definitions[0].variableDefinitions;
  const { errors = [] } = graphql.getVariableValues(schema, declared, variables);
  return [...graphql.validate(schema, document, rules), ...errors].map((error) => error.message);
}

module.exports = ({ introspection, calls }) => {
  const schema = graphql.buildClientSchema(introspection);
  return calls.map((call) => faults(schema, call));
};
