"""Formatting gives what `hag fmt` does."""

from cli.lsp.client import ServerTest, covered, index_of


class Formatting(ServerTest):
    def test_the_edit_gives_the_text_of_hag_fmt(self):
        for text in ['print  "😀"  # é', "\ufeffprint  1\r\nback\r\n", "back\n\n\n\nback\n", "back\n\n\n", "if true {\nback\n}\n",
                     "back\r\nback\nback\r\n", "back\nback\r\n"]:
            with self.subTest(text):
                path = self.folder / "saved.hag"
                path.write_bytes(text.encode())
                self.hag("fmt", path)
                [edit] = self.at("formatting", text + "‸")
                start, end = (index_of(text, edit["range"][side]) for side in ("start", "end"))
                self.assertEqual(text[:start] + edit["newText"] + text[end:], path.read_bytes().decode())

    def test_the_lines_at_each_end_are_left_alone(self):
        [edit] = self.at("formatting", "back\nprint  1\nback\n‸")
        self.assertEqual((covered(self.texts["script.hag"], edit["range"]), edit["newText"]), ("print  1\n", "print 1\n"))

    def test_only_a_syntax_error_prevents_it(self):
        self.assertEqual(self.at("formatting", "back\n‸"), [])
        self.assertIsNone(self.at("formatting", "print  (\n‸"))
        self.assertTrue(self.at("formatting", "print  nobody\n‸"))
