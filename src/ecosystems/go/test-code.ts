import type { TestCode } from "../shared/guard.js";

/** Go's assertion is a condition whose block fails the test. */
const FAILING = `(statement_list (expression_statement (call_expression function: (_) @_called
  (#match? @_called "(?:^(?:t|b|f|tb|tt)|[.]t|[)])[.](?:Error|Fatal|Fail)(?:f|Now)?$"))))`;

const query = `
  ([(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @test
    (#match? @name "^(?:Test|Fuzz|Example)(?![a-z]|Main$)"))

  (call_expression
    function: [(identifier) @name (selector_expression field: (_) @name)]
    arguments: (_) @arguments) @call
  (if_statement consequence: (block ${FAILING}) @message) @assertion
  (if_statement consequence: (_) @message alternative: (block ${FAILING})) @assertion
  (expression_case value: (_) @assertion ${FAILING})

  (short_var_declaration left: (_) @variable right: (_) @value)
  (assignment_statement left: (expression_list . (identifier)) @variable right: (_) @value)
  (var_spec name: (identifier) @variable value: (_)? @value)
  (const_spec name: (identifier) @variable value: (_)? @value)
  (inc_statement (identifier) @variable)
  (function_declaration name: (_) @variable)
  (range_clause left: (_) @variable)
  (parameter_declaration name: (_) @variable)

  (composite_literal
    type: [(slice_type (struct_type)) (implicit_length_array_type (struct_type))
      (map_type value: (struct_type))]
    body: (_) @cases)
  (for_statement (range_clause right: [(composite_literal body: (_) @cases) (identifier) @cases])) @loop

  [(function_declaration) (method_declaration) (func_literal)] @function
  ([(function_declaration name: (_) @_name) (method_declaration name: (_) @_name)] @set_up
    (#match? @_name "^(?:TestMain|init|Setup(?:Test|Suite))$"))
  [(return_statement) (continue_statement)] @exit
  (if_statement consequence: (_) @conditional)

  ((call_expression function: (_) @_called) @skipped_test
    (#match? @_called "^(?:t|s|f|tb|tt|suite)[.](?:T[(][)][.])?[sS]kip(?:f|Now)?$"))
  ((call_expression) @early_return (#match? @early_return "^os[.]Exit[(]0?[)]$"))
  (if_statement condition: (_) @early_return (#match? @early_return "^false(?:$| &&)"))
  (statement_list (_) @swallowed_assertion .
    (#match? @swallowed_assertion "^(?:_ = )?recover[(][)]$"))
`;

export const code: TestCode = {
  query,
  modifiers: {},
  assertionCalls: /^require\./,
  mayHoldTests: (path) => path.endsWith("_test.go"),
  withoutMessage: (values) => values,
  buildConstraint: /^\/\/(?:go:| \+)build /,
};
