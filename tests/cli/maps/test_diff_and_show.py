"""hag map diff and hag map show."""

import json

from cli.maps.common import MapTest

HOSTILE = '</title><script>alert(1)</script>"] --> |x| \\ %%{init} `a`\nb'


def buttons(*names):
    return "\n".join(f'- button "{name}" [ref=e{rank}]' for rank, name in enumerate(names))


class Diff(MapTest):
    def diff(self, old, new):
        """Each is the snapshot of a map's one state."""
        self.write_map("old.json", ("a", "http://staging.example/cart", old))
        self.write_map("new.json", ("b", "http://shop.example/cart", new))
        done = self.hag("map", "diff", "old.json", "new.json", status=1)
        return [line.strip() for line in done.stdout.splitlines()[1:]]

    def test_controls_that_came_went_or_changed(self):
        self.assertEqual(self.diff(buttons("Pay", "Save", "Cart (2)"), buttons("Pay", "Cart (13)")), ['- button "Save"'])
        self.assertEqual(self.diff(buttons("Pay"), buttons("Pay", "Save")), ['+ button "Save"'])
        self.assertEqual(self.diff(buttons("Pay", "Save"), buttons("Pay", "Keep")), ['~ button "Save" is now button "Keep"'])
        self.assertEqual(self.diff(buttons("Pay"), '- button "Pay" [disabled, ref=e1]'), ['~ button "Pay" is now disabled'])
        self.assertEqual(self.diff(buttons("Pay", "Pay"), buttons("Pay")), ['~ button "Pay": 1, from 2'])
        self.assertEqual(self.diff(buttons("Pay"), '- heading "Cart"'), ['- button "Pay"'])

    def test_states_that_came_or_went(self):
        home, cart, offer = ((name, f"http://shop.example/{name}", buttons("Go")) for name in ("home", "cart", "offer"))
        self.write_map("old.json", home, cart)
        self.write_map("new.json", offer, home)
        self.assertEqual(self.hag("map", "diff", "old.json", "new.json", status=1).stdout,
                         '- cart "cart" http://shop.example/cart\n+ offer "offer" http://shop.example/offer\n')

    def test_a_file_as_other_tools_save_it_is_the_same_map(self):
        text = self.write_map("old.json", ("a", "http://shop.example/", buttons("Café"))).read_text()
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "new.json").write_bytes(json.dumps(json.loads(text), indent=1, ensure_ascii=False)
                                                   .replace("\n", "\r\n").encode(encoding))
            self.assertEqual(self.hag("map", "diff", "old.json", "new.json").stdout, "")

    def test_what_cannot_be_read_is_not_a_difference(self):
        self.write_map("old.json")
        for text, words in [("{", "not JSON"), ("[]", "not a state map"),
                            ('{"version": 2, "nodes": {}, "edges": []}', "newer hag"),
                            ('{"nodes": {}, "edges": [{"from": "x"}]}', 'edge 1 names "x"'),
                            ('{"nodes": {"a": 3}, "edges": []}', "no `url`")]:
            self.write("new.json", text)
            self.assertRegex(self.hag("map", "diff", "old.json", "new.json", status=2).stderr, f"new.json: .*{words}")


class Show(MapTest):
    def test_mermaid_and_dot(self):
        self.write_map("map.json", ("home", "http://shop.example/", ""), ('a "b" #1\\', "http://shop.example/cart", ""),
                       edges=[("home", 'a "b" #1\\', "Cart"), ("home", 'a "b" #1\\', "Buy"), ('a "b" #1\\', "home", "|")])
        self.assertEqual(self.hag("map", "show", "map.json", "--to", "mermaid").stdout.splitlines(), [
            "flowchart TD", '  s1["home"]', '  s2["a #34;b#34; #35;1#92;"]',
            '  s1 -->|"click link #34;Cart#34; (+1)"| s2', '  s2 -->|"click link #34;#124;#34;"| s1'])
        self.hag("map", "show", "map.json", "-o", "map.dot")
        self.assertEqual((self.folder / "map.dot").read_text().splitlines()[2:5], [
            '  s1 [label="home"];', r'  s2 [label="a \"b\" #1\\"];', r'  s1 -> s2 [label="click link \"Cart\" (+1)"];'])
        self.hag("map", "show", "map.json", "-o", "map.json", status=2)

    def test_a_state_with_no_title_goes_by_its_url_pattern(self):
        patterns = {
            "github.com/": "github:home", "github.com/a/b": "github:repo", "github.com/a/b/issues": "github:issues_list",
            "github.com/a/b/issues/7": "github:issue_detail", "github.com/a/b/pull/7/commits": "github:pr_detail",
            "github.com/a/b/pulls": "github:pulls_list", "github.com/a/b/commits/main": "github:commits",
            "github.com/explore": "github:other:/explore", "www.reddit.com/r/cpp/": "reddit:subreddit",
            "reddit.com/r/cpp/comments/1/a": "reddit:post", "reddit.com/r/cpp/top": "reddit:subreddit_other",
            "reddit.com/": "reddit:other", "x.com/ada": "twitter:profile", "twitter.com/ada/status/1": "twitter:tweet",
            "x.com/": "twitter:other", "dropbox.com/ada": "dropbox.com:/ada", "a.example:81/7//b-c/?q#f": "a.example:/*//b-c/"}
        self.write("map.json", json.dumps({"nodes": {url: {"url": "https://" + url} for url in patterns}, "edges": []}))
        drawn = self.hag("map", "show", "map.json", "--to", "dot").stdout
        self.assertEqual([line.split('"')[1] for line in drawn.splitlines()[2:-1]], list(patterns.values()))

    def test_the_page_has_the_screenshots_and_keeps_text_as_text(self):
        site = self.pages(index="<a href=next.html>Next</a>", next="<h1>Next</h1>")
        graph = self.map_of('open "/"\nclick link "Next"\nback', site)
        for node in graph["nodes"].values():
            node.update(title=HOSTILE, url=HOSTILE, snapshot=HOSTILE)
        self.write("map.json", json.dumps(graph | {"site": HOSTILE}))
        self.hag("map", "show", "map.json", "-o", "map.html")
        done = self.run_script("""
            open "map.html"
            output js "[...document.querySelectorAll('image')].map(image => image.href.baseVal.slice(0, 27))"
            output js "[document.scripts.length, document.querySelector('pre').textContent]"
            expect count of text 'click link "Next"' > 0
            click css "figure a" last
        """)
        self.assertEqual([json.loads(line) for line in done.stdout.splitlines()],
                         [["data:image/png;base64,iVBOR"] * 2, [0, HOSTILE]])
