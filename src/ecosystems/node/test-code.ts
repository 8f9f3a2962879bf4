import type { TestCode } from "../shared/guard.js";

const OWNER = "(?:(?:t|tt|ct|tap|test|Deno|QUnit)[.])?";
const PLAIN = "only|skip|ignore|todo|concurrent|sequential|serial|parallel|fails?|failing|fixme";
const CALLED = "(?:each|for|if|skipIf|runIf|todoIf)[(`<][^]*";
const MEMBERS = String.raw`(?:\\s*[.](?:${PLAIN}|${CALLED}))*`;

/** A library's own assertion, or the global that holds it. To add a new one replaces nothing. */
const REPLACED_ASSERTION =
  String.raw`(?:(?:chai[.])?assert|require[(].(?:node:)?assert[^)]*[)])(?:\\[|[.](?:ok|fail|throws|rejects|match|[a-zA-Z]*[eE]qual)$)` +
  "|^(?:global|globalThis)[.](?:it|test|describe)$";

/** `it.skip("…", { options }, …)`, and the likes of `itOnLinux("…", () => …)`. */
function declarations(capture: string, names: string): string {
  return `
    ((call_expression function: (_) @modifier arguments: (arguments) @arguments) ${capture}
      (#match? @modifier "^${OWNER}[xf]?(?:${names})${MEMBERS}$"))
    ((call_expression function: (identifier) @modifier arguments:
      (arguments . (string) @name . [(arrow_function) (function_expression)])) ${capture}
      (#match? @modifier "^(?:${names})[A-Z]"))`;
}

const query = `
  ${declarations("@test", "it|test|specify")}
  ${declarations("@group", "describe|suite|context")}

  (call_expression
    function: [(identifier) @name (member_expression property: (_) @name)]
    arguments: (arguments) @arguments) @call
  ((member_expression property: (_) @_name) @assertion (#eq? @_name "should"))
  ((call_expression function: (_) @_called) @assertion
    (#match? @_called "^require[(].(?:node:)?assert(?:/strict)?.[)][.A-Za-z]*$"))

  (variable_declarator name: (_) @variable value: (_)? @value)
  (assignment_expression left: (identifier) @variable right: (_) @value)
  (assignment_expression left: (member_expression property: (_) @label) right: (_) @value)
  (augmented_assignment_expression left: (identifier) @variable)
  (update_expression (identifier) @variable)
  (function_declaration name: (_) @variable)
  (for_in_statement left: (_) @variable)
  (formal_parameters) @variable
  (arrow_function parameter: (_) @variable)

  (call_expression
    function: (member_expression property: (_) @_name (#any-of? @_name "each" "for"))
    arguments: [(arguments . (_) @cases) (template_string) @cases])
  (for_in_statement right: [(array) (identifier)] @cases) @loop
  (call_expression function: (member_expression
    object: [(array) (identifier)] @cases property: (_) @_name (#eq? @_name "forEach"))) @loop

  [(arrow_function) (function_expression) (function_declaration) (method_definition)] @function
  (call_expression function: (_) @_name (#match? @_name "^(?:test[.])?before(?:Each|All)?$")
    arguments: (arguments [(arrow_function) (function_expression)] @set_up))
  [(return_statement) (continue_statement)] @exit
  (if_statement consequence: (_) @conditional)
  (else_clause) @conditional
  (binary_expression operator: ["&&" "||"] right: (call_expression) @conditional)
  (try_statement body: (_) @guarded handler: (catch_clause body: (_) @handler))

  ((call_expression function: (_) @_called) @skipped_test
    (#match? @_called "^(?:t|ctx|context|this|test)[.](?:skip|todo|fixme)$"))
  ((call_expression) @early_return (#match? @early_return "^process[.]exit[(]0?[)]$"))
  (if_statement condition: (_) @early_return (#match? @early_return "^[(](?:false|0) *(?:[)]|&&)"))
  (call_expression
    function: (member_expression property: (_) @_name (#eq? @_name "catch"))
    arguments: (arguments (arrow_function body: (_) @_body) @swallowed_assertion)
    (#match? @_body "^(?:[{][^A-Za-z]*[}]|null|undefined)$"))

  ((assignment_expression left: (_ object: (_) @name) @suppression)
    (#match? @suppression "^${REPLACED_ASSERTION}"))
`;

const TAP_METHOD =
  "ok|not\\w*|is\\w*|true|false|truthy|falsy|\\w*[eE]quals?|\\w*[sS]ame|like|match\\w*|has\\w*|" +
  "throws\\w*|doesNot\\w+|rejects|resolve\\w+|type|error|snapshot|regex";

const STRICT_MODULE = /assert\/strict["']|assert["']\)\.strict|\bstrict as assert\b/;
const STRICT_NAMES = new Map([
  ["equal", "strictEqual"],
  ["deepEqual", "deepStrictEqual"],
]);

export const code: TestCode = {
  query,
  modifiers: {
    focused_test: /^f(?:it|describe)\b|^[\w.]+\.only\b|[{,]only(?:[,}]|:(?!false))/,
    expected_failure: /^[\w.]+\.(?:fails|failing|fail)\b|[{,]fails:true/,
    skipped_test:
      /^x\w+|^[\w.]*\b(?:skip\w*|ignore|todo\w*|fixme|runIf|if)\b|^[a-z]+[A-Z]\w*$|[{,](?:skip|todo)(?:[,}]|:(?!false))/,
  },
  spellingsIn: (text) => (STRICT_MODULE.test(text) ? STRICT_NAMES : undefined),
  assertionCalls: new RegExp(`^(?:t|tt|ct|tap|test)\\.(?:${TAP_METHOD})$|^chai\\.expect$`),
};
