"""hag fmt: the layout, and what it does to files. tests/unit/format_test.cpp holds it to its properties."""

import os
import textwrap

from ai.lock.common import LockTest, writes
from support import ROOT, HagTest


class Layout(HagTest):
    def assert_becomes(self, before, after):
        script = self.write("a.hag", before)
        self.hag("fmt", "a.hag")
        self.assertEqual(script.read_text(), textwrap.dedent(after).lstrip("\n"))
        self.hag("fmt", "--check", "a.hag")

    def test_spaces(self):
        self.assert_becomes("""
            let a=-1+2*( b[0].c )
            fill   label "x"with f( 1,2, )
            let o={ a :1,'b c':[ 1 ,2 ] }
            if not(a>1){print "${ a+1 }  kept"}else{}
            click link  /a  b/i|role   doc-toc using{position:[4,9]}   within 2s
            let t=extract {a?:"x"|"y" "said",b:[ string ]}  "it"
            viewport 1 ,2""", """
            let a = -1 + 2 * (b[0].c)
            fill label "x" with f(1, 2)
            let o = {a: 1, 'b c': [1, 2]}
            if not (a > 1) { print "${a + 1}  kept" } else {}
            click link /a  b/i | role doc-toc using {position: [4, 9]} within 2s
            let t = extract {a?: "x" | "y" "said", b: [string]} "it"
            viewport 1, 2
            """)

    def test_filters_defaults_and_changes(self):
        self.assert_becomes("""
            fn f(a,b=-1,c={x:[ ]}){a.x[b][ 0 ]=c}
            expect role heading  not   being  level  2 not  having title  "x"is  not in   viewport""", """
            fn f(a, b = -1, c = {x: []}) { a.x[b][0] = c }
            expect role heading not being level 2 not having title "x" is not in viewport
            """)

    def test_contexts_and_clean_up(self):
        self.assert_becomes("""
            tests  in   order
            after   all{back}
            test "a" {
            context  "bob"{clean   up{back}}
            try {
            back
            }
            finally{back}
            let finally=1
            finally=2
            }""", """
            tests in order
            after all { back }
            test "a" {
              context "bob" { clean up { back } }
              try {
                back
              } finally { back }
              let finally = 1
              finally = 2
            }
            """)

    def test_lines_and_comments(self):
        self.assert_becomes("""
            # First.\t


            schema Item { name: string,
            price: number }
            test "a" {

            \tif a { back
            }
                  else {   # why
            # Inside.
                let rows = f([1, # one
            2])
                expect a and
            b
              # Last.

            }
            }


            """, """
            # First.

            schema Item {
              name: string
              price: number
            }
            test "a" {
              if a {
                back
              } else {  # why
                # Inside.
                let rows = f([
                  1,  # one
                  2,
                ])
                expect a and
                  b
                # Last.
              }
            }
            """)

    def test_long_text_moves_with_its_line(self):
        self.assert_becomes('if true {\nprint """\na\n\n  b  \n"""\n}',
                            'if true {\n  print """\n    a\n\n      b  \n  """\n}\n')
        self.assertEqual(self.hag("run", "a.hag").stdout, "a\n\n  b  \n")

    def test_no_space_turns_a_name_into_a_step(self):
        self.assert_becomes("fn f(type) {type-1}\nprint time/60", "fn f(type) { type-1 }\nprint time / 60\n")

    def test_the_projects_own_scripts_are_formatted(self):
        self.assertEqual(self.hag("fmt", "--check", ROOT / "examples", ROOT / "stdlib").stdout, "")


class Files(HagTest):
    def test_a_folder_and_check(self):
        untidy = [self.write(name, "print  1") for name in ("s/b.hag", "s/deep/c.hag")]
        others = [self.write("s/a.hag", "print 1\n"), self.write("s/node_modules/d.hag", "print  1"),
                  self.write("s/empty.hag", "")]
        before = [path.stat() for path in others]
        self.assertEqual(self.hag("fmt", "--check", "s", status=1).stdout, "s/b.hag\ns/deep/c.hag\n")
        self.assertEqual([path.read_text() for path in untidy], ["print  1"] * 2)
        self.assertEqual(self.hag("fmt", "s", "s/b.hag").stdout, "s/b.hag\ns/deep/c.hag\n")
        self.assertEqual([path.read_text() for path in untidy], ["print 1\n"] * 2)
        self.assertEqual([(path.stat().st_ino, path.stat().st_mtime_ns) for path in others],
                         [(stat.st_ino, stat.st_mtime_ns) for stat in before])
        self.assertEqual(self.hag("fmt", "--check", "s").stdout, "")

    def test_a_file_is_replaced_whole_and_keeps_its_mode_and_links(self):
        script = self.write("real/a.hag", "print  1")
        script.chmod(0o777)
        (self.folder / "link.hag").symlink_to(script)
        with script.open() as reader:
            self.hag("fmt", "link.hag")
            self.assertEqual(reader.read(), "print  1")
        self.assertEqual((script.read_text(), script.stat().st_mode & 0o777), ("print 1\n", 0o777))
        self.assertTrue((self.folder / "link.hag").is_symlink())
        self.assertEqual(os.listdir(script.parent), ["a.hag"])

    def test_a_file_keeps_its_owner(self):
        script = self.write("a.hag", "print  1")
        # Only root can give a file away, or replace one that is another's.
        owner = (65534, 65534) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1] if os.getgroups() else os.getegid())
        os.chown(script, *owner)
        self.hag("fmt", "a.hag")
        self.assertEqual((script.read_text(), script.stat().st_uid, script.stat().st_gid), ("print 1\n", *owner))

    def test_a_read_only_file_is_left(self):
        script = self.write("a.hag", "print  1")
        script.chmod(0o444)
        self.assertIn("a.hag is read-only", self.hag("fmt", "a.hag", status=2).stderr)
        self.assertEqual(script.read_text(), "print  1")

    def test_a_byte_order_mark_and_line_endings_stay(self):
        script = self.folder / "a.hag"
        script.write_bytes(b"\xef\xbb\xbf  if true { # a\r\nprint  1\n}")
        self.hag("fmt", script)
        self.assertEqual(script.read_bytes(), b"\xef\xbb\xbfif true {  # a\r\n  print 1\r\n}\r\n")

    def test_what_is_no_script_is_left_and_stops_no_other(self):
        left = {"a.hag": b"print  (1\n", "b.hag": "print  1".encode("utf-16"), "c.json": b'{"a":\n1}'}
        for name, content in left.items():
            (self.folder / name).write_bytes(content)
        script = self.write("z.hag", "print  unknown")
        errors = self.hag("fmt", *left, "missing.hag", "z.hag", status=2).stderr
        for words in ("a.hag:1:", "UTF-16", "c.json is not a .hag file", "cannot read missing.hag"):
            self.assertIn(words, errors)
        self.assertEqual({name: (self.folder / name).read_bytes() for name in left}, left)
        self.assertEqual(script.read_text(), "print unknown\n")


class Locks(LockTest):
    def test_entries_outlive_formatting(self):
        self.page("""<main><button data-does="save" onclick="said.append('Saved')">Save</button>
                     <button data-does="send" onclick="said.textContent = 'Sent'">Send</button></main><p id=said>""")
        script = self.script('''
            let n=1
            test "case ${ n+1 }" {
            open "/"
            ai   """
            save it
              now
            """
            ai "send ${ [n,n ][0]+1 }"
            click button "Save" in(css "main"|css   "body" # either
            )
            }''')
        self.pay(writes('click button "Save"\nexpect text "Saved" is visible'),
                 writes('click button "Send"\nexpect text "Sent" is visible'), arguments=["--heal"])
        locked = self.lock.read_text()
        self.assertEqual(len(self.headings()), 3)
        self.assertEqual(self.hag("fmt", ".").stdout, "script.hag\n")
        self.assertIn("removed 0 entries", self.hag("lock", "prune").stderr)
        self.hag("check", "--strict", script)
        self.go("--heal", "--frozen")
        self.assertEqual((self.clicks, self.lock.read_text()), (["save", "send", "save"], locked))

    def test_inlining_leaves_a_formatted_script_formatted(self):
        script = self.script('if ask "it is there" { print 1 }\n')
        self.locked('ask "it is there"\n  if text "Here" is visible { return true }\n')
        self.hag("lock", "inline")
        self.assertIn('  if text "Here" is visible { return true }\n', script.read_text())
        self.hag("fmt", "--check", script)
