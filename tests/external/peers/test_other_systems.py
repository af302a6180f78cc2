"""Finding and starting a browser on systems other than this one.

hag runs in a mount namespace that has an /opt, a home folder and system files of the test's making. Each browser there is the real Chromium.
"""

import os
import re
import shlex
import shutil
import subprocess

from browser.browsers.common import SiteTest
from support import HAG, environment

HOME = "/opt/home"
PLAYWRIGHT, PUPPETEER = "home/.cache/ms-playwright", "home/.cache/puppeteer"
SHELL = "/usr/lib/chromium/chromium-headless-shell"
UNSHARE = shutil.which("unshare")
OPEN = 'open "about:blank"'


class SystemTest(SiteTest):
    def setUp(self):
        super().setUp()
        self.write("opt/home/script.hag", OPEN)
        self.write("passwd", f"root:x:0:0::{HOME}:/bin/sh\nada:x:1000:1000::{HOME}:/bin/sh\n")
        self.write("os-release", "ID=debian")
        self.mounts = ["mount --bind passwd /etc/passwd", "mount --bind os-release /etc/os-release", "mount --bind opt /opt"]

    def program(self, place, commands=f'exec {SHELL} "$@"'):
        """`place` is under /opt, where bin is all of PATH."""
        self.write(f"opt/{place}", f"#!/bin/sh\nPATH={shlex.quote(os.environ['PATH'])}\n{commands}\n").chmod(0o755)
        return f"/opt/{place}"

    def from_playwright(self, build, program, cache=PLAYWRIGHT):
        self.write(f"opt/{cache}/{build}/INSTALLATION_COMPLETE", "")
        return self.program(f"{cache}/{build}/{program}")

    def there(self, *arguments, status=0, as_user=(), **variables):
        """All that hag prints. It is root there, unless `as_user` has flags for a further user namespace."""
        command = [*([UNSHARE, "--user", *as_user] if as_user else []), HAG, *arguments]
        script = "\n".join([*self.mounts, f"cd {HOME}", f"PATH=/opt/bin exec {shlex.join(command)}"])
        done = subprocess.run([UNSHARE, "--map-root-user", "--mount", "sh", "-ec", script], cwd=self.folder, timeout=120, text=True,
                              env=environment(**{"HOME": HOME, "HAG_BROWSER": ""} | variables),
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def run_there(self, source, *arguments, **options):
        self.write("opt/home/script.hag", source)
        return self.there("run", "script.hag", *arguments, **options)

    def chosen(self, *arguments, **variables):
        return re.search(r"✓ browser +(\S+) \(\w+/\d", self.there("doctor", *arguments, **variables))[1]


class Finding(SystemTest):
    def tried(self, programs, *arguments, **variables):
        """Makes each of the programs fail to start, and gives those that hag tried, in its order."""
        for program in programs:
            self.program(program.removeprefix("/opt/"), 'echo "$0" >>/opt/tried; exit 1')
        log = self.write("opt/tried", "")
        self.there("doctor", *arguments, status=3, **variables)
        return log.read_text().split()

    def test_each_layout_is_found_in_its_order(self):
        in_order = [
            "/opt/bin/chromium", "/opt/bin/google-chrome", "/opt/bin/microsoft-edge", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge",
            "/opt/google/chrome-beta/chrome", "/opt/bin/google-chrome-unstable", "/opt/google/chrome-canary/chrome",
            "/opt/microsoft/msedge-dev/msedge", "/opt/named/chrome",
            self.from_playwright("chromium_headless_shell-1200", "chrome-headless-shell-linux64/chrome-headless-shell"),
            self.from_playwright("chromium-1200", "chrome-linux64/chrome"),
            self.from_playwright("chromium_headless_shell-1169", "chrome-linux/headless_shell"),
            self.from_playwright("chromium-1140", "chrome-linux/chrome"),
            self.from_playwright("chromium_ubuntu20.04_x64_special-999", "chrome-linux/chrome"),
            self.from_playwright("chromium_tip_of_tree-1300", "chrome-linux/chrome"),
            f"/opt/{PUPPETEER}/chrome-headless-shell/linux-131.0.6778.204/chrome-headless-shell-linux64/chrome-headless-shell",
            f"/opt/{PUPPETEER}/chrome/linux-131.0.6778.204/chrome-linux64/chrome",
            f"/opt/{PUPPETEER}/chrome/linux-131.0.6778.85/chrome-linux64/chrome",
            f"/opt/{PUPPETEER}/chromium/linux-1380000/chrome-linux/chrome",
            f"/opt/{PUPPETEER}/chrome/linux-1069273/chrome-linux/chrome"]
        unfinished = [f"/opt/{PLAYWRIGHT}/chromium-1300/chrome-linux64/chrome",
                      f"/opt/{PUPPETEER}/chrome/linux-140.0.1.2/chrome-linux64/chrome",
                      f"/opt/{PUPPETEER}/chrome/.install-tmp-123456/chrome-linux64/chrome"]
        self.write(f"opt/{PUPPETEER}/chrome/140.0.1.2-chrome-linux64.zip", "")
        self.write(f"opt/{PUPPETEER}/chrome/linux-141.0.1.2/chrome-linux64/ABOUT", "")
        shells = [program for program in in_order if program.endswith("shell")]
        others = [program for program in in_order if program not in shells]
        for flags, expected in ([], in_order), (["--headed"], others), (["--stealth"], others + shells):
            self.assertEqual(self.tried(in_order + unfinished, *flags, PUPPETEER_EXECUTABLE_PATH="/opt/named/chrome"), expected)

    def test_variables_move_the_caches(self):
        usual = self.from_playwright("chromium-1", "chrome-linux/chrome")
        self.assertEqual(self.chosen(), usual)
        for cache, variables in [("caches/ms-playwright", {"XDG_CACHE_HOME": "/opt/caches"}),
                                 ("home/browsers", {"PLAYWRIGHT_BROWSERS_PATH": "browsers"}),
                                 ("node_modules/playwright-core/.local-browsers", {"PLAYWRIGHT_BROWSERS_PATH": "0"})]:
            program = self.from_playwright("chromium-1", "chrome-linux/chrome", cache)
            self.assertEqual(self.chosen(**variables), program)
        program = self.program("kept/chrome/linux-131.0.1.2/chrome-linux64/chrome")
        self.assertEqual(self.chosen(PUPPETEER_CACHE_DIR="/opt/kept", HOME=""), program)

    def test_the_next_browser_is_tried_if_one_does_not_start(self):
        self.program("bin/chromium", "exit 1")
        self.program("bin/google-chrome", "exit 2")
        self.assertIn("google-chrome was tried too", self.run_there(OPEN, status=3))
        program = self.from_playwright("chromium-1140", "chrome-linux/chrome")
        self.run_there(OPEN)
        self.assertEqual(self.chosen(), program)
        self.run_there(OPEN, "--browser", "chromium", status=3)


class Remedies(SystemTest):
    def test_each_system_gets_its_own_command(self):
        for release, command in [("ID=debian", "sudo apt-get install chromium-headless-shell chromium-sandbox"),
                                 ("ID=ubuntu\nID_LIKE=debian", "&& sudo apt-get install ./google-chrome-stable_current_amd64.deb"),
                                 ('ID=pop\nID_LIKE="ubuntu debian"', "google-chrome-stable_current_amd64.deb"),
                                 ("ID=fedora", "sudo dnf install chromium"),
                                 ('ID="rocky"\nID_LIKE="rhel centos fedora"', "sudo dnf install https://dl.google.com/"),
                                 ("ID=manjaro\nID_LIKE=arch", "sudo pacman -S chromium"),
                                 ('ID="opensuse-leap"\nID_LIKE="suse opensuse"', "sudo zypper install chromium"),
                                 ("ID=gentoo", "with your system's package manager")]:
            with self.subTest(release):
                self.write("os-release", release)
                for arguments in ["doctor"], ["run", "script.hag"]:
                    said = self.there(*arguments, status=3, as_user=["--map-user=1000"])
                    self.assertRegex(said, rf"(?s)cannot find a browser\n.*{re.escape(command)}")

    def test_a_window_needs_more_than_a_shell_and_root_no_sudo(self):
        self.program("bin/chromium-headless-shell")
        self.assertRegex(self.run_there(OPEN, "--headed", status=3), "(?s)can show a window.*one: apt-get install chromium chromium-sandbox")

    def test_a_missing_library_is_named(self):
        self.from_playwright("chromium-1140", "chrome-linux/chrome")
        self.mounts.append("mount --bind /dev/null /usr/lib/*/libnss3.so")
        self.assertRegex(self.run_there(OPEN, status=3), r"(?s)chrome-linux/chrome needs the library \S*libnss3.so.*apt-get install chromium")

    def test_a_sandbox_that_cannot_be_made_is_explained_and_never_left_out_unasked(self):
        self.from_playwright("chromium-1140", "chrome-linux/chrome")
        self.mounts.append("mount -t tmpfs none /proc/sys/kernel")
        nobody = ["--keep-caps"]  # A user whom the namespace does not map can make no further one.
        self.assertRegex(self.run_there(OPEN, status=3, as_user=nobody), "(?s)containers forbid.*HAG_NO_SANDBOX=1")
        self.write("os-release", "ID=ubuntu")
        self.mounts.append("echo 1 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
        self.assertRegex(self.run_there(OPEN, status=3, as_user=nobody), "(?s)AppArmor keeps.*google-chrome.*sudo sysctl.*HAG_NO_SANDBOX=1")
        self.run_there(OPEN, as_user=nobody, HAG_NO_SANDBOX="1")


class Snap(SystemTest):
    """As snapd would, the stand-in gives Chromium a /tmp of its own and keeps it out of a hidden folder."""

    def setUp(self):
        super().setUp()
        self.write("opt/home/.hidden/note.txt", "hidden")
        self.program("snapd/snap", f"""exec unshare --mount sh -ec 'mount -t tmpfs none /tmp; mount -t tmpfs none {HOME}/.hidden
            TMPDIR=/tmp exec {SHELL} "$@"' - "$@" """)
        self.command = self.folder / "opt/snap/bin/chromium"
        self.command.parent.mkdir(parents=True)
        self.command.symlink_to("/opt/snapd/snap")
        self.wrapper = self.program("bin/chromium-browser", '''if ! [ -x /opt/snap/bin/chromium ]; then
            echo "Command '$0' requires the chromium snap to be installed." >&2; exit 1; fi; exec /opt/snap/bin/chromium "$@"''')

    def test_any_other_browser_comes_first(self):
        self.assertRegex(self.there("doctor"), rf"(?s)✓ browser +{self.wrapper}.*- files +the browser is a snap")
        program = self.from_playwright("chromium-1140", "chrome-linux/chrome")
        self.assertEqual(self.chosen(), program)

    def test_the_wrapper_without_its_snap_is_no_browser(self):
        self.command.unlink()
        self.assertIn("cannot find a browser", self.run_there(OPEN, status=3))
        self.assertIn("only a wrapper", self.run_there(OPEN, "--browser", self.wrapper, status=3))

    def test_downloads_and_uploads_work_and_leave_nothing(self):
        self.write("index.html", '''<a href="/_/download?name=a.txt&text=hi">Get</a><pre></pre>
            <input type=file multiple id=files><input type=file webkitdirectory id=folder><script>
            onchange = async event => document.querySelector("pre").textContent =
              await Promise.all([...event.target.files].map(async file => `${file.webkitRelativePath || file.name}=${await file.text()}`))
            </script>''')
        outside = self.write("papers/note.txt", "outside")
        for browser in self.wrapper, "/opt/snap/bin/chromium":
            self.run_there(f'''
                open "{self.site.url}"
                expect read_text((download {{ click link "Get" }}).path) == "hi"
                upload ["{outside}", ".hidden/note.txt"] into css "#files"
                expect text of css "pre" == "note.txt=outside,note.txt=hidden"
                upload "{outside.parent}/" into css "#folder"
                expect text of css "pre" == "papers/note.txt=outside"
            ''', "--browser", browser)
        self.assertEqual(os.listdir(self.folder / "opt/home/snap/chromium/common"), [])

    def test_a_page_out_of_its_sight_is_refused(self):
        self.write("opt/home/my site/page.html", "<h1>Here</h1>")
        self.run_there('open "my site/page.html"\nexpect text of css "h1" == "Here"\nsave session "state.json"')
        outside = self.write("page.html", "<h1>There</h1>")
        (self.folder / "opt/home/link.html").symlink_to(outside)
        for address in outside, ".hidden/note.txt", "link.html", "file:///etc/passwd":
            self.assertRegex(self.run_there(f'open "{address}"', status=1), "(?s)the browser is a snap.*--serve")

    def test_a_profile_is_kept_or_refused(self):
        self.write("index.html", "")
        self.run_there(f'open "{self.site.url}"\njs \'document.cookie = "id=7; max-age=600"\'', "--user-data-dir", "profile")
        self.run_there(f'open "{self.site.url}"\nexpect js "document.cookie" == "id=7"', "--user-data-dir", "profile")
        for folder in ".hidden/profile", str(self.folder / "profile"):
            self.assertIn("the browser is a snap", self.run_there(OPEN, "--user-data-dir", folder, status=3))
