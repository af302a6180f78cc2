"""The server and the syntax files know the words that the grammar does, and no others."""

import json
import re

from cli.lsp.client import ServerTest
from support import ROOT

KEYWORD, ROLE = 14, 20


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def words_in(texts):
    return {word for text in texts for word in re.findall("[a-z]{2,}", text)}


class Keywords(ServerTest):
    def phrases(self):
        places = ["‸", "print ‸", "print 1 ‸", "print a is ‸", "extract ‸"]
        return {item["label"] for place in places for item in self.at("completion", place) if item["kind"] in (KEYWORD, ROLE)}

    def language(self):
        lists = re.findall(r"to_array<std::string_view>\(\{(.*?)\}\)", read("grammar/vocabulary.cpp"), re.DOTALL)
        return words_in([*self.phrases(), *lists]) | {"ms"}

    def test_the_server_offers_each_word_of_the_rules(self):
        rules = words_in(re.findall(r'\b(?:word|declares)<("[^>]*)>', read("grammar/rules.hpp")))
        self.assertIn("containing", rules)
        self.assertEqual(rules - words_in(self.phrases()), {"ms"})

    def test_the_vim_syntax_has_each_word(self):
        syntax = read("editors/vim/syntax/hag.vim")
        lists = " ".join(re.findall(r"= s:any\((.*?)\)", syntax, re.DOTALL))
        patterns = re.findall(r"(?m)^call s:match\('\w+',(.*)", re.sub(r"s:(?!match)\w+|\\s|\[smh\]", " ", syntax))
        self.assertEqual(words_in([lists, *patterns]), self.language())
        self.assertLessEqual({one for one in self.phrases() if " " in one and not one.endswith(" of")},
                             set(re.findall(r"\w+(?: \w+)+", lists.replace(" ", ",").replace("+", " "))))

    def test_the_textmate_grammar_has_each_word(self):
        patterns = []
        json.loads(read("editors/vscode/hag.tmLanguage.json"), object_hook=lambda rule: patterns.append(rule.get("match", "")))
        text = re.sub(r"\\[a-z]\+?|\[smh\]", " ", "|".join(patterns))
        self.assertEqual(words_in([text]), self.language())
        self.assertLessEqual({one for one in self.phrases() if " " in one and not one.endswith(" of")},
                             set(re.findall(r"\w+(?: \w+)+", text)))
