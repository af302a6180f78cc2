"""A state map of DokuWiki."""

import json

from support import HagTest, apps

TOPICS = "apples bridges comets deserts engines forests glaciers harbours islands jungles".split()
# The first has 20 links and the second 21, since the trail of breadcrumbs grows.
ARTICLES = {topic: f"====== {topic.title()} ======\n\n" + f"All about {topic}. " * (10 + 20 * rank)
            for rank, topic in enumerate(TOPICS)}
TOUR = "".join(f'open "/doku.php?id={topic}"\n' for topic in TOPICS) + """
open "/doku.php?id=apples&do=login"
fill label "Username" with "ada"
fill label "Password" with "analytical-engine"
click button "Log In"
click link /Edit this page/
click button "Cancel"
"""
# DokuWiki runs its conf/userscript.js on every page.
NO_PREVIEW = {"userscript.js": "jQuery(() => jQuery('#edbtn__preview').remove());"}


class Wiki(HagTest):
    def map_of(self, name, files=None):
        pages = {f"data/pages/{topic}.txt": text for topic, text in ARTICLES.items()}
        with apps.dokuwiki(pages | (files or {})) as base:
            self.run_script(TOUR, "--base-url", base, "--map", name)
        return json.loads((self.folder / name).read_text())

    def test_ten_articles_are_one_state_and_a_removed_button_is_found(self):
        graph = self.map_of("before.json")
        first = graph["edges"][0]
        self.assertIn("id=apples", graph["nodes"][first["from"]]["url"])
        self.assertEqual([action["value"].rpartition("=")[2] for action in [*first["before"], first]],
                         [*TOPICS[1:], "login"])
        self.assertNotIn(apps.WIKI_PASSWORD, json.dumps(graph))

        self.map_of("again.json")
        self.assertEqual(self.hag("map", "diff", "before.json", "again.json").stdout, "")
        self.map_of("after.json", NO_PREVIEW)
        state, *controls = self.hag("map", "diff", "before.json", "after.json", status=1).stdout.splitlines()
        self.assertRegex(state, "^~ .*do=edit")
        self.assertEqual(controls, ['    - button "Preview"'])
