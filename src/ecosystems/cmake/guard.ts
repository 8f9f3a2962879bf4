import type { Description } from "../shared/define.js";

const TEST_MACRO = "^(?:(?:TYPED_|START_)?TEST(?:_[FP])?|BOOST_[A-Z]+_TEST_CASE)$";
const TITLED_MACRO = "^(?:(?:TEMPLATE_)?TEST_CASE(?:_METHOD)?|SCENARIO)$";

/**
 * Where no macro declares a test, it is a function without parameters. The grammar takes
 * `TEST_CASE("title") {…}` for a call and a block.
 */
const query = `
  ((function_definition declarator: (function_declarator declarator: (identifier) @_macro
    parameters: (parameter_list (_) @name .) @modifier)) @test (#match? @_macro "${TEST_MACRO}"))
  ((function_definition declarator: (function_declarator declarator: (identifier) @name
    parameters: (_) @_parameters)) @test (#match? @_parameters "^[(] *(?:void)? *[)]$"))
  (((expression_statement (call_expression function: (identifier) @_macro
    arguments: (argument_list . (_) @name) @modifier)) @test . (compound_statement) @test @function)
    (#match? @_macro "${TITLED_MACRO}"))

  (call_expression function: [(identifier) @name (field_expression field: (_) @name)
    (qualified_identifier name: (_) @name)] arguments: (_) @arguments) @call
  (static_assert_declaration) @assertion

  (init_declarator declarator: [(identifier) @variable (_ declarator: (identifier) @variable)]
    value: (_) @value)
  (assignment_expression left: (identifier) @variable right: (_) @value)
  (update_expression argument: (identifier) @variable)
  (function_declarator declarator: (identifier) @variable)
  (parameter_declaration declarator: (_) @variable)

  [(function_definition) (lambda_expression)] @function
  ((function_definition declarator: (function_declarator declarator: (_) @_name)) @set_up
    (#match? @_name "^[sS]etUp"))
  [(return_statement) (continue_statement) (goto_statement)] @exit
  (if_statement consequence: (_) @conditional)
  (else_clause) @conditional
  (try_statement body: (_) @guarded (catch_clause body: (_) @handler))

  [(preproc_if (_) @conditional) (preproc_ifdef (_) @conditional)]
  ((call_expression function: (identifier) @_called) @skipped_test
    (#match? @_called "^(?:GTEST_SKIP|SKIP|TEST_IGNORE(?:_MESSAGE)?)$"))
  ((call_expression) @early_return (#match? @early_return "^(?:std::)?_?exit[(](?:0|EXIT_SUCCESS)[)]$"))
  ([(preproc_function_def name: (_) @name) (preproc_def name: (_) @name)] @suppression
    (#match? @name "^(?:NDEBUG$|assert$|(?:TEST_)?(?:ASSERT|EXPECT|CHECK|REQUIRE)(?:_|$))"))
`;

export const guard: Description["guard"] = {
  code: {
    query,
    modifiers: { skipped_test: /\bDISABLED_|doctest::skip/ },
    // A test that `RUN_TEST` no longer names is as good as gone.
    assertionCalls:
      /^(?:[A-Z\d]+_)*(?:ASSERT|EXPECT|CHECK|REQUIRE|FAIL|RUN_TEST)(?:_\w+)?$|^ck_assert/,
    withoutMessage: (values) => values,
  },
  vocabulary: { directives: [/NOLINT/] },
  settings: { runsTests: [/\bctest\b/] },
};
