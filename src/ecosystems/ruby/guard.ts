import type { Description } from "../shared/define.js";

const TEST = "^[xf]?(?:it|specify|example|scenario|test|should)$";
const GROUP = "^[xf]?(?:describe|context|feature)$|^(?:shared_examples(?:_for)?|sub_test_case)$";
const SKIP = "^(?:skip|omit(?:_if|_unless)?|pend)$";

const query = `
  ((method name: (_) @name) @test (#match? @name "^test_"))
  (class name: (_) @name) @group
  ((call method: (identifier) @modifier arguments: (argument_list . (_) @name) block: (_)) @test
    (#match? @modifier "${TEST}"))
  ((call method: (identifier) @modifier @name !receiver !arguments block: (_)) @test
    (#match? @modifier "${TEST}"))
  ((call method: (identifier) @modifier arguments: (argument_list . (_) @name) block: (_)) @group
    (#match? @modifier "${GROUP}"))

  (call method: (identifier) @name arguments: (_) @arguments) @call
  ((call method: (identifier) @_called) @assertion
    (#match? @_called "^(?:to|not_to|to_not|should|should_not|(?:must|wont)_[a-z_]+)$")
    (#match? @assertion "^(?:expect|is_expected)|[.](?:should|must_|wont_)"))
  ((call method: (identifier) @_called !arguments block: (_)) @assertion
    (#match? @_called "^(?:assert|refute)"))

  (assignment left: [(identifier) (instance_variable) (constant) (left_assignment_list)] @variable
    right: (_) @value)
  (operator_assignment left: (identifier) @variable)
  (pair key: (hash_key_symbol) @label value: (_) @value)
  (method name: (_) @variable)
  [(method_parameters) (block_parameters)] @variable
  (call receiver: (array) @cases method: (identifier) @_called (#match? @_called "^each")) @loop

  [(method) (do_block) (block)] @function
  ((method name: (_) @_name) @set_up (#eq? @_name "setup"))
  (call method: (identifier) @_called (#match? @_called "^(?:before|around|setup)$")
    block: (_) @set_up)
  [(return) (next)] @exit
  [(if consequence: (_) @conditional) (unless consequence: (_) @conditional)]
  [(if_modifier body: (_) @conditional) (unless_modifier body: (_) @conditional)]
  (else) @conditional
  (_ . (_) @guarded (rescue exceptions: (_) @_caught) @handler
    (#match? @_caught "Exception|Assertion|ExpectationNotMet"))
  (_ (_) @guarded . (rescue exceptions: (_) @_caught) @handler
    (#match? @_caught "Exception|Assertion|ExpectationNotMet"))

  ((call !receiver method: (identifier) @_called) @skipped_test (#match? @_called "${SKIP}"))
  ([(body_statement (identifier) @skipped_test) (block_body (identifier) @skipped_test)
    (then (identifier) @skipped_test) (if_modifier body: (identifier) @skipped_test)
    (unless_modifier body: (identifier) @skipped_test)] (#match? @skipped_test "${SKIP}"))
  ((call !receiver method: (identifier) @_called) @expected_failure (#eq? @_called "pending"))
  (body_statement (identifier) @expected_failure (#eq? @expected_failure "pending"))
  (call method: (identifier) @_called (#match? @_called "${TEST}|${GROUP}")
    arguments: (argument_list [(simple_symbol) (pair)] @skipped_test)
    (#match? @skipped_test "^:(?:skip|pending)$|^(?:skip|pending): (?!false)"))
  (call method: (identifier) @_called (#match? @_called "${TEST}|${GROUP}")
    arguments: (argument_list [(simple_symbol) (pair)] @focused_test)
    (#match? @focused_test "^:focus$|^focus: true"))
  ((call) @early_return (#match? @early_return "^exit!?[( ](?:0|true)[)]?$"))
`;

export const guard: Description["guard"] = {
  code: {
    query,
    modifiers: {
      focused_test: /^f(?:it|specify|example|scenario|describe|context)$/,
      skipped_test: /^x/,
    },
    assertionCalls: /^(?:refute\w*|flunk)$/,
    sharedSetUp: /(?:^|\/)(?:\w+_)?helper\.rb$/,
  },
  vocabulary: {
    meanings: [
      ["not_to to_not refute", "not"],
      ["assert_equal must_equal", "equal"],
      ["refute_equal assert_not_equal wont_equal", "not", "equal"],
      ["assert_same", "identical"],
      ["assert_nil be_nil must_be_nil", "equal", "null"],
      ["refute_nil assert_not_nil wont_be_nil", "not", "equal", "null"],
    ],
    directives: [/(?:rubocop|standard):(?:disable|todo)|:nocov:/],
  },
  settings: {
    commandFiles: [/(?:^|\/)\.rspec$/],
    runsTests: [/\brspec\b/],
    runsLinter: [/\b(?:rubocop|standardrb)\b/],
  },
};
