"""What is offered at the cursor, in scripts that are seldom whole."""

from cli.lsp.client import ServerTest, covered


class Completion(ServerTest):
    def check(self, marked, present, absent=""):
        with self.subTest(marked):
            offered = self.offered(marked)
            self.assertEqual(set(present.split(",")) - offered, set())
            self.assertEqual(set(absent.split(",")) & offered, set())

    def test_words_suit_their_place(self):
        self.check("‸", "click,scroll down,let,fn,test,ai,len", "css,button,within")
        self.check("\ufeffback\r\ncl‸\r\n", "click,fn")
        self.check('test "a" {\n  cl‸', "click,let", "fn,test")
        self.check("if true { ‸ }", "click", "fn")
        self.check("click ‸", "button,css,label,len,at", "click,let")
        self.check('print "😀 ${le‸', "len,page.url", "click")
        self.check('fill label "Email" ‸', "with,in,containing", "button,click")
        self.check('fill label "Email" with "a" ‸', "within,using", "with")
        self.check('if true { drag css "a" ‸', "to", "with")
        self.check("click role ‸", "button,row", "css")
        self.check("click role row ‸", "containing,first")
        self.check("click role tab not being ‸", "selected,level", "visible,css")
        self.check('expect css "a" is ‸', "expanded,in viewport", "level")
        self.check("expect text ‸", "of", "click")
        self.check("let a = extract [‸", "string,number", "css")
        self.check("schema A {}\nschema B {\n  a: ‸\n}", "A,string", "len")
        self.check("action f(a: ‸", "string", "len")
        self.check('click css "a" using {‸', "modifiers,position", "len")
        self.check('click css "a" using {modifiers: [], ‸}', "position", "modifiers")
        self.check('ai "go" using {‸}', "max_steps", "modifiers")
        self.check("mcp files {\n  ‸\n}", "command,url", "click")

    def test_some_places_allow_only_a_few_words(self):
        self.assertEqual(self.offered("scroll ‸"), {"to", "down", "up", "top", "bottom"})
        self.assertEqual(self.offered("print page.‸"), {"url", "title", "dialog"})
        self.assertEqual(self.offered('expect css "a" is not ‸') - {"not"},
                         {"visible", "hidden", "present", "enabled", "disabled", "checked", "focused", "selected", "expanded", "pressed", "in viewport"})

    def test_nothing_is_offered_in_text_comments_or_new_names(self):
        for marked in ['print "a ‸', 'print "a ‸b"', "print 'a ‸", 'print "a"‸', "# cl‸", "fn f() {\n  # cl‸", "let ‸",
                       'print """\ncl‸\n"""\nclik 1', 'print """\n‸', "click link /a ‸b/", "click link /‸", "fn f(a, ‸",
                       "print 1‸", "print {‸"]:
            with self.subTest(marked):
                self.assertEqual(self.offered(marked), set())

    def test_variables_are_those_in_scope(self):
        script = """param base = "/"
let early = 1
fn f(given) {
  for item in given {
    let inner = ①
    ②
  }
  try { back } catch problem { print ③ }
  print each css "a" {name: ④}
}
print ⑤
let late = 2
secret word
"""
        names = {"base", "early", "given", "item", "inner", "problem", "it", "late", "word"}
        always = {"base", "early", "word"}
        for mark, expected in {"①": {"given", "item", "late"}, "②": {"given", "item", "inner", "late"},
                               "③": {"given", "problem", "late"}, "④": {"given", "it", "late"}, "⑤": set()}.items():
            with self.subTest(mark):
                marked = script.replace(mark, "‸").translate(dict.fromkeys(map(ord, "①②③④⑤"), "1"))
                self.assertEqual(self.offered(marked) & names, expected | always)

    def test_wrong_lines_elsewhere_do_no_harm(self):
        for wrong in ["let a =", "print len(1,", 'print "open', "clik button 1", 'open "C:\\d"', "if a == {\n  }",
                      "print [1, 2", "fill x"]:
            self.check(f"fn f(given) {{\n  let before = 1\n  {wrong}\n  let after = 2\n  print ‸\n}}\nfn below() {{}}",
                       "given,before,after,below")
            self.check(f"fn above() {{\n  {wrong}\n}}\n{wrong}\nfn below() {{}}\nprint ‸", "above,below")
        self.check('fn unclosed() {\n  back # so far\n\ntest "a" {\n  ‸\n}', "unclosed,click", "test")

    def test_imports_give_their_functions_and_schemas(self):
        self.write("lib.hag", "schema Order {}\nlet own = 1\n# Signs in.\nfn sign_in(user) {}\n")
        self.check('import "lib.hag"\nimport "std/forms"\n‸', "sign_in,fill_form", "own,_enter")
        self.check('import "lib.hag"\nlet a = ai "b" as ‸', "Order")
        [item] = [one for one in self.at("completion", 'import "lib.hag"\nsi‸') if one["label"] == "sign_in"]
        self.assertEqual(item["documentation"]["value"], "```hag\n# Signs in.\nfn sign_in(user)\n```")

    def test_the_path_of_an_import(self):
        for name in ("script.hag", "lib.hag", "notes.txt", "parts/cart.hag", ".git/a.hag"):
            self.write(name, "")
        self.assertEqual({path for path in self.offered('import "‸') if not path.startswith("std/")}, {"lib.hag", "parts/"})
        self.assertIn("std/forms", self.offered('import "std/‸"'))
        [item] = self.at("completion", 'import "parts/c‸t" # the cart')
        self.assertEqual((covered(self.texts["script.hag"], item["textEdit"]["range"]), item["textEdit"]["newText"]),
                         ("parts/ct", "parts/cart.hag"))
