import { expect, test } from "vitest";
import { hasSignOfReach } from "../../src/proof/reach.js";

test.each([
  ["a.test.js", "  lib.add = () => 3;"],
  ["a.test.js", "  assert[name] = ignore;"],
  ["a.test.js", "lib.configure({ strict: false });"],
  ["a.test.js", "beforeEach(() => {"],
  ["a.test.js", '  sinon.stub(lib, "add");'],
  ["test_a.py", "    cart.add = lambda: 3"],
  ["test_a.py", "cart.configure(strict=False)"],
  ["test_a.py", '    mock.patch("cart.add").start()'],
  ["a_test.go", "func init() {"],
  ["a_test.go", "\tstrict = false"],
  ["ATest.java", "    Cart.STRICT = false;"],
  ["a_spec.rb", "anything"],
  ["a.test.js", '  const old = money.setCurrency("$");'],
  ["test_a.py", '    set_locale("en")'],
  ["test_a.py", "    codecs.register(lookup)"],
  ["a_test.go", "\tEnableColor()"],
  ["ATest.java", "    field.setAccessible(true);"],
  ["ATest.java", "    Cart.getInstance().reset();"],
])("in %s, %j may reach other tests", (path, line) => {
  expect(hasSignOfReach(path, "", line, [])).toBe(true);
});

test.each([
  ["a.test.js", 'const a = require("a");\nit("adds", () => {\n  assert.ok(a.b === 2);\n});'],
  ["test_a.py", "import a\nN = 1\ndef test_a():\n    b = a.f(c=1)\n    assert b[0] == 2"],
  ["test_a.py", "    assert settle(user(initial(1))) == offset(2)"],
  ["a_test.go", "func TestA(t *testing.T) {\n\tgot := A()\n\terr = B()\n}"],
  ["ATest.java", "@Test void a() { int b = Cart.add(1); assertEquals(1, b); }"],
])("a plain test in %s reaches no other", (path, text) => {
  expect(hasSignOfReach(path, "", text, [])).toBe(false);
});

test("a line that the base had, or a runner that isolates files, needs no second run", () => {
  const line = "lib.add = () => 3;";

  expect(hasSignOfReach("a.test.js", line, `${line}\n// More.`, ["mocha"])).toBe(false);
  expect(hasSignOfReach("a.test.js", "", line, ["jest"])).toBe(false);
  expect(hasSignOfReach("a.test.js", "", line, ["jest", "mocha"])).toBe(true);
});
