import type { TestCode } from "../shared/guard.js";

const query = `
  ((function_definition name: (_) @name) @test (#match? @name "^test"))
  (class_definition name: (_) @name) @group
  (decorator) @annotation

  (call
    function: [(identifier) @name (attribute attribute: (_) @name)]
    arguments: (_) @arguments) @call
  (assert_statement . (_) . (_)? @message) @assertion

  (assignment left: [(identifier) (pattern_list) (tuple_pattern)] @variable right: (_) @value)
  (assignment left: (attribute attribute: (_) @label) right: (_) @value)
  (keyword_argument name: (_) @label value: (_) @value)
  (augmented_assignment left: (identifier) @variable)
  (function_definition name: (_) @variable)
  (for_statement left: (_) @variable)
  (for_in_clause left: (_) @variable)
  [(as_pattern_target) (parameters) (lambda_parameters)] @variable

  (call function: (_) @_called (#match? @_called "parametrize$")
    arguments: (argument_list . (_) . [(list) (tuple) (set) (identifier)] @cases))
  (call function: (_) @_called (#match? @_called "parameterized(?:[.]expand)?$")
    arguments: (argument_list . (list) @cases))
  (keyword_argument name: (_) @_name (#any-of? @_name "argvalues" "params")
    value: [(list) (tuple)] @cases)
  (for_statement right: [(list) (tuple) (identifier)] @cases) @loop

  [(function_definition) (lambda)] @function
  ((function_definition name: (_) @_name) @set_up (#match? @_name "^set[uU]p"))
  (decorated_definition (decorator) @_marker (#match? @_marker "autouse *= *True")
    definition: (_) @set_up)
  [(return_statement) (continue_statement)] @exit
  (if_statement consequence: (_) @conditional)
  (if_statement alternative: (_) @conditional)
  (try_statement body: (_) @guarded (except_clause (block) @handler) @_clause
    (#match? @_clause "^except *(?::|[^:]*(?:Assertion|[ (,](?:Base)?Exception))"))
  (with_statement (with_clause) @_clause body: (_) @guarded
    (#match? @_clause "suppress[(][^)]*(?:Assertion|Base|Exception)"))

  ((expression_statement (call function: (_) @_called)) @skipped_test
    (#match? @_called "^(?:self|pytest)[.](?:skip|[sS]kipTest)$"))
  ((call function: (_) @_called) @skipped_test (#eq? @_called "pytest.importorskip"))
  ((raise_statement) @skipped_test (#match? @skipped_test "^raise (?:unittest[.])?SkipTest"))
  ((expression_statement) @skipped_test
    (#match? @skipped_test "^(?:[A-Za-z_0-9]+[.])?__test__ *= *False|^collect_ignore"))
  ((assignment) @skipped_test (#match? @skipped_test "^pytestmark[^]*mark[.]skip"))
  ((assignment) @expected_failure (#match? @expected_failure "^pytestmark[^]*mark[.]xfail"))
  ((attribute) @skipped_test @marker (#match? @marker "^pytest[.]mark[.]skip(?:if)?$"))
  ((attribute) @expected_failure @marker (#eq? @marker "pytest.mark.xfail"))
  ((attribute) @expected_failure (#eq? @expected_failure "pytest.xfail"))
  ((call) @early_return (#match? @early_return "^(?:sys|os)[.]_?exit[(]0?[)]$"))
  (if_statement condition: (_) @early_return (#match? @early_return "^[(]?(?:False|0)[)]?(?:$| and)"))

  ((assignment left: (attribute attribute: (_) @name) @suppression)
    (#match? @suppression "^_pytest[.]|^pytest[.](?:raises|warns|fail)$|TestCase[.](?:assert|fail$|run$|_)"))
`;

const COLLECTED = /(?:^|\/)test[^/]*$|_tests?\.py$/;
const NO_TEST = /^@(?:[\w.]*\bfixture|\w+\.(?:command|group))/;

export const code: TestCode = {
  query,
  modifiers: {
    expected_failure: /^@[\w.]*\b(?:xfail|expectedFailure)\b/,
    skipped_test: /^@[\w.]*\bskip\w*\b/,
  },
  assertionCalls: /(?:^|\.)(?:raises|warns)$|^pytest\.fail$/,
  isTest: ({ path, modifiers }) =>
    COLLECTED.test(path) && !modifiers.some((each) => NO_TEST.test(each)),
  hasOneTestPerName: true,
  sharedSetUp: /conftest\.py$/,
};
