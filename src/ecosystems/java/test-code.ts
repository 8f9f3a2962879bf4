import type { TestCode } from "../shared/guard.js";

const query = `
  (method_declaration name: (_) @name) @test
  (class_declaration name: (_) @name) @group
  [(annotation) (marker_annotation)] @annotation

  (method_invocation name: (_) @name arguments: (_) @arguments) @call
  (assert_statement . (_) . (_)? @message) @assertion

  (variable_declarator name: (_) @variable value: (_)? @value)
  (assignment_expression left: (identifier) @variable right: (_) @value)
  (update_expression (identifier) @variable)
  (method_declaration name: (_) @variable)
  (enhanced_for_statement name: (_) @variable)
  (formal_parameter name: (_) @variable)
  (resource name: (_) @variable value: (_) @value)
  (lambda_expression parameters: (identifier) @variable)

  (annotation name: (_) @_name (#match? @_name "(?:Csv|Value|Enum)Source$")
    arguments: (annotation_argument_list [(element_value_array_initializer) @cases
      (element_value_pair value: (element_value_array_initializer) @cases)
      (element_value_pair value: [(string_literal) (decimal_integer_literal)] @case)
      (string_literal) @case]))
  ((method_invocation) @case (#match? @case "^(?:Arguments[.](?:of|arguments)|arguments)[(]"))
  (enhanced_for_statement value: (array_creation_expression value: (_) @cases)) @loop

  [(method_declaration) (constructor_declaration) (lambda_expression)] @function
  ((method_declaration (modifiers) @_marks) @set_up (#match? @_marks "@Before"))
  [(return_statement) (continue_statement)] @exit
  (if_statement consequence: (_) @conditional)
  (if_statement alternative: (_) @conditional)
  (_ body: (block) @guarded (catch_clause (catch_formal_parameter) @_caught body: (_) @handler)
    (#match? @_caught "Throwable|Assertion|(?:^|[ |.])Error "))

  ((method_invocation name: (_) @_name) @skipped_test
    (#match? @_name "^assume(?:True|False|That|NotNull)$"))
  ((method_invocation) @early_return (#eq? @early_return "System.exit(0)"))
  (if_statement condition: (_) @early_return (#match? @early_return "^[(]false *(?:[)]|&&)"))
  ((annotation name: (_) @name) @suppression (#eq? @name "SuppressWarnings"))
  ((method_declaration name: (_) @name body: (_) @_body) @suppression
    (#match? @name "^assert[A-Z]") (#match? @_body "^[{][^A-Za-z]*[}]$"))
`;

/** Imports and the class's heading stand within this many characters. */
const HEAD = 10_000;

export const code: TestCode = {
  query,
  modifiers: {
    expected_failure: /^@Test\((?:.*,)?expected(?:Exceptions)?=/,
    skipped_test: /^@[\w.]*\b(?:Disabled\w*|Ignore|Enabled\w+)\b|^@Test\(.*enabled=false/,
  },
  assertionCalls: /^(?:Mockito|Assert\w*)\.(?:verify|fail)/,
  isTest: ({ name, modifiers, text }) =>
    modifiers.some((each) => /^@[\w.]*Test(?:Factory|Template)?\b/.test(each)) ||
    (name.startsWith("test") && /extends \w*TestCase\b/.test(text.slice(0, HEAD))),
  withoutMessage,
};

/** JUnit 4 takes the failure message first. Everything else takes it last. */
function withoutMessage<Value extends { isText: boolean }>(
  values: Value[],
  needed: number,
  text: string,
): Value[] {
  const isJupiter = text.slice(0, HEAD).includes("junit.jupiter");
  if (!isJupiter && values[0]?.isText) return values.slice(1);

  return values.at(-1)?.isText ? values.slice(0, needed) : values;
}
