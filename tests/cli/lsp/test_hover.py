"""What hovering tells."""

from cli.lsp.client import ServerTest, covered


class Hover(ServerTest):
    def told(self, marked):
        result = self.at("hover", marked)
        return result and result["contents"]["value"]

    def code(self, marked):
        return self.told(marked).split("```")[1].removeprefix("hag").strip()

    def test_a_step_has_its_form_its_meaning_and_its_options(self):
        result = self.at("hover", 'if "😀" == "" { cl‸ick button "a" }')
        self.assertRegex(result["contents"]["value"], r"^```hag\nclick LOCATOR\n```\n\nClicks .*\n\nOptions: .*`modifiers`")
        self.assertEqual(covered(self.texts["script.hag"], result["range"]), "click")

    def test_a_word_means_what_it_does_in_its_place(self):
        for marked, code in {
            "scroll ‸down": "scroll down [in LOCATOR]", "‸wait until true": "wait until CONDITION",
            "‸wait 1s": "wait DURATION", 'fill css "a" ‸with "b"': "fill LOCATOR with TEXT",
            "print page.‸url": "page.url", "print ‸len([])": "len(value)", "if true {}\n‸else {}": "if CONDITION { … } else { … }",
            'let text = "a"\nclick ‸text text': "text TEXT", 'let text = "a"\nclick text ‸text': 'let text = "a"',
            'let text = "a"\nprint ‸text of css "a"': "text of LOCATOR", "let row = 1\nclick ‸row /a/": 'row "NAME"',
            "let type = 1\n‸type = 2": "let type = 1", 'extract ‸number "a"': "number",
            "fn len(a) {}\n‸len(1)": "fn len(a)",
        }.items():
            with self.subTest(marked):
                self.assertEqual(self.code(marked), code)

    def test_a_declaration_comes_with_its_comments(self):
        self.write("lib.hag", "\ufeff# One order.\r\n# Of any size.\r\nschema Order {\r\n  total: number\r\n}\r\n")
        self.assertEqual(self.code('import "lib.hag"\nextract [Or‸der]'),
                         "# One order.\n# Of any size.\nschema Order {\n  total: number\n}")
        self.assertIn("# A key is a control's label", self.code('import "std/forms"\n‸fill_form({})'))

    def test_a_script_cannot_leave_its_code_block(self):
        self.assertEqual(self.told("# ``` ![](a.png)\nfn f() {}\n‸f()"), "````hag\n# ``` ![](a.png)\nfn f()\n````")

    def test_some_places_tell_nothing(self):
        for marked in ['print "‸click"', "# ‸click", "click link /a ‸text b/", "print {‸click: 1}", "print a.‸first", "‸"]:
            with self.subTest(marked):
                self.assertIsNone(self.told(marked))

    def test_an_ai_step_shows_its_locked_body(self):
        self.write("script.hag", "")
        self.write("script.hag.lock", """
            version 2

            ai "order it"
              click button "Place order"
                @element {"role": "button", "names": ["Place order"]}
              expect text "Thanks" is visible

            ai "order it"
              @in fn again
              reload
            """)
        body = '```hag\nclick button "Place order"\nexpect text "Thanks" is visible\n```'
        self.assertEqual(self.told('back\nai "ord‸er it"'), f"Its body in the lock:\n\n{body}")
        self.assertRegex(self.told('fn again() {\n  ‸ai "order it"\n}'), r"(?s)^```hag\nai INSTRUCTION.*```hag\nreload\n```$")
        self.assertIn("no body for it yet", self.told('ai "cancel‸ it"'))
        self.assertIsNone(self.told('ai "ord‸er it" { back }'))
