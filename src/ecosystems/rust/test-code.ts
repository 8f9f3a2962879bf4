import type { TestCode } from "../shared/guard.js";
import { isTestAttribute } from "./inline-tests.js";

// What a macro is given is only a tree of tokens, so tests and calls have a second pattern.
const query = `
  (function_item name: (_) @name) @test
  (token_tree "fn" @test . (identifier) @name . (token_tree) . (token_tree) @test)
  (mod_item name: (_) @name) @group
  (attribute_item) @annotation
  (token_tree "#" @annotation . (token_tree) @annotation)

  (call_expression
    function: [(identifier) @name (scoped_identifier name: (_) @name)
      (field_expression field: (_) @name)]
    arguments: (_) @arguments) @call
  (macro_invocation
    macro: [(identifier) @name (scoped_identifier name: (_) @name)]
    (token_tree) @arguments) @call
  (token_tree (identifier) @call @name . (token_tree) @call @arguments)

  (let_declaration pattern: (_) @variable value: (_)? @value)
  (assignment_expression left: (identifier) @variable right: (_) @value)
  (const_item name: (_) @variable value: (_) @value)
  (static_item name: (_) @variable value: (_) @value)
  (compound_assignment_expr left: (identifier) @variable)
  (function_item name: (_) @variable)
  (for_expression pattern: (_) @variable)
  (parameter pattern: (_) @variable)
  (closure_parameters) @variable

  (attribute . (_) @_name (#match? @_name "^(?:test_)?case(?:$|::)") arguments: (_) @case)
  (for_expression
    value: [(array_expression) @cases (reference_expression (array_expression) @cases)]) @loop

  [(function_item) (closure_expression)] @function
  [(return_expression) (continue_expression)] @exit
  (token_tree "return" @exit)
  (if_expression consequence: (_) @conditional)
  (else_clause) @conditional

  (if_expression condition: (_) @early_return (#match? @early_return "^false(?:$| &&)"))
  ((call_expression) @early_return (#match? @early_return "process::exit[(]0[)]$"))
  ((call_expression function: (_) @_called) @swallowed_assertion
    (#match? @_called "catch_unwind$"))
  ((inner_attribute_item) @skipped_test (#match? @skipped_test "^#!.cfg[(](?!test[)])"))
  ([(attribute_item (attribute . (identifier) @name))
    (inner_attribute_item (attribute . (identifier) @name))] @suppression
    (#any-of? @name "allow" "expect"))
  (token_tree "#" @suppression . (token_tree . (identifier) @name) @suppression
    (#any-of? @name "allow" "expect"))
  ((macro_definition name: (_) @name) @suppression
    (#any-of? @name "assert" "assert_eq" "assert_ne" "panic"))
`;

export const code: TestCode = {
  query,
  modifiers: {
    expected_failure: /^#\[should_panic/,
    skipped_test: /^#\[(?:ignore|cfg_attr\(.*,ignore|cfg\((?!test\)))/,
  },
  mayHoldTests: () => true,
  isTest: ({ modifiers }) => modifiers.some(isTestAttribute),
};
