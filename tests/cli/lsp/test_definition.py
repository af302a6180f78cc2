"""Going to a definition. In a script, ^ marks where that is."""

from cli.lsp.client import ServerTest, covered, position


class Definition(ServerTest):
    def test_a_name_leads_to_the_declaration_that_a_run_would_use(self):
        for marked in [
            'print "😀"\nlet ^größe = 1\nprint "😀${größe‸}"', "let ^a = 1\nlet a = ‸a + 1", "let a = 1\nlet ^a = 2\nprint ‸a",
            "let ^a = 1\nif true { let a = 2 }\nprint ‸a", "let a = 1\nfn f(^a) { print ‸a }", "fn f() { print ‸a }\nlet ^a = 1",
            "‸f()\nlet f = 1\nfn ^f() {}", "for ^row in [] { print ‸row }", "try {} catch ^e { print ‸e.message }",
            'test "${‸row}" for ^row in [1] {}', 'test "a" for ^row in [1] { print ‸row }', "print ‸word\nsecret ^word",
            "schema ^A {}\nschema B { a: [‸A] }", 'mcp ^files {command: "a"}\n‸files.read({})', "let ^n = 0\n‸n = 1",
            "fn broken() {\n  let x =\nfn ^f() {}\nclik 1\n‸f(",
        ]:
            with self.subTest(marked):
                found = self.at("definition", marked.replace("^", ""))
                target = marked.replace("‸", "")
                self.assertEqual((found["uri"], found["range"]["start"]), (self.uri(), position(target, target.index("^"))))

    def test_it_leads_into_an_import_as_the_editor_has_it(self):
        self.write("my lib/a.hag", "\ufefffn helper() {}\n")
        marked = 'import "my lib/a.hag"\n‸helper()'
        found = self.at("definition", marked)
        self.assertEqual((found["uri"], found["range"]["start"]), (self.uri("my lib/a.hag"), {"line": 0, "character": 3}))
        self.type("\ufeffback\n\nfn helper() {}\n", "my lib/a.hag")
        self.client.diagnostics(self.uri())
        self.assertEqual(self.at("definition", marked)["range"]["start"], {"line": 2, "character": 3})
        self.assertEqual(self.at("definition", 'import "my l‸ib/a.hag"')["uri"], self.uri("my lib/a.hag"))

    def test_a_standard_function_leads_to_its_import(self):
        found = self.at("definition", 'import "std/forms"\n‸fill_form({})')
        self.assertEqual(covered(self.texts["script.hag"], found["range"]), '"std/forms"')

    def test_some_words_lead_nowhere(self):
        for marked in ["print ‸len([])", "print ‸nobody", "let a = {}\nprint a.‸a", 'import "‸missing.hag"']:
            with self.subTest(marked):
                self.assertIsNone(self.at("definition", marked))
