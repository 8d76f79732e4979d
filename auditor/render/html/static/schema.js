// As much of JSON Schema as the decisions file uses. The schema is the command's own.

function typeOf(value) {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
}

// The path of the first part that does not fit, or nothing.
function faultIn(value, schema, path = "") {
  if (schema.$ref) return faultIn(value, data.file.schema.$defs[schema.$ref.split("/").at(-1)], path);
  if (schema.anyOf) {
    const faults = schema.anyOf.map((choice) => faultIn(value, choice, path));
    return faults.every(Boolean) ? faults[0] : "";
  }
  const allowed = schema.enum ?? ("const" in schema ? [schema.const] : [value]);
  if (typeOf(value) !== schema.type || !allowed.includes(value)) return path || ".";
  if (schema.prefixItems && value.length !== schema.prefixItems.length) return path;
  const parts =
    schema.type === "array"
      ? value.map((_, index) => [index, schema.prefixItems?.[index] ?? schema.items])
      : Object.entries(schema.properties ?? {}).filter(([name]) => name in value || schema.required?.includes(name));
  return parts.map(([name, part]) => faultIn(value[name], part, path ? `${path}.${name}` : name)).find(Boolean) ?? "";
}
