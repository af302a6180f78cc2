"""The tarball, the wheel and the npm package that `./dev package` made: here, in Debian 13, and on glibc 2.28."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from support import HAG, ROOT
from support.installed import GROUP, IS_ROOT, USER, InstallTest
from support.network import Authority, TcpServer, read_request
from support.terminal import Terminal

DIST = ROOT / "build/dist"
TOOLS = ROOT / "build/packages/tools"
OTHER_SYSTEM = ROOT / "build/packages/trixie"
OLD_GLIBC = ROOT / "build/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot/lib64"
AS_ROOT = [] if IS_ROOT else ["sudo"]
VERSION = subprocess.check_output([HAG, "--version"], encoding="utf-8").split()[-1]
TARBALL, WHEEL, NPM_PACKAGE, DEB = (f"hag-{VERSION}-linux-x86_64.tar.gz", f"hag-{VERSION}-py3-none-manylinux_2_28_x86_64.whl",
                                    f"hag-{VERSION}.tgz", f"hag_{VERSION}_amd64.deb")

# The mounts are private, and end with the command. The system's time zones are hidden.
ENTER = """
    system=$1 user=$2 && shift 2
    mount -t proc proc "$system/proc"
    mount --rbind /dev "$system/dev"
    mount -t tmpfs tmpfs "$system/tmp"
    mount -t tmpfs tmpfs "$system/usr/share/zoneinfo"
    mount --mkdir --bind "$PWD" "$system$PWD"
    if [ -d pki ]; then mount --mkdir --bind pki "$system/etc/pki"; fi
    exec chroot --userspec="$user" "$system" env -i -C "$PWD" "$@"
"""


def setUpModule():
    if not (TOOLS / "auditwheel").is_dir():
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", TOOLS, "auditwheel==6.4.2"], check=True)
    ready = OTHER_SYSTEM.with_suffix(".ready")
    if not ready.exists():
        apart = [*AS_ROOT, "unshare", "--mount"]
        subprocess.run([*AS_ROOT, "rm", "-rf", "--one-file-system", OTHER_SYSTEM], check=True)
        subprocess.run([*apart, "debootstrap", "--variant=minbase", "trixie", OTHER_SYSTEM], check=True)
        subprocess.run([*apart, "chroot", OTHER_SYSTEM, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq",
                        "--no-install-recommends", "chromium-headless-shell", "chromium-sandbox", "fonts-dejavu-core"], check=True)
        ready.touch()


class PortableTest(InstallTest):
    def copy_of(self, name):
        return shutil.copy(DIST / name, self.folder)

    def unpack(self):
        self.as_user("tar", "-xf", self.copy_of(TARBALL))
        return self.folder / TARBALL.removesuffix(".tar.gz")

    def elsewhere(self, *command, **options):
        variables = [f"{name}={value}" for name, value in self.variables.items()]
        return self.run_command(*AS_ROOT, "unshare", "--mount", "sh", "-ec", ENTER, "enter", OTHER_SYSTEM, f"{USER}:{GROUP}",
                                *variables, *command, **options)


class Installing(PortableTest):
    def check(self, hag, prefix):
        self.assertEqual(hag.read_bytes()[:4], b"\x7fELF")
        link = self.folder / "link"
        link.symlink_to(hag)
        self.check_examples(self.as_user, [hag], prefix)
        self.check_examples(self.elsewhere, [link], prefix)
        licenses = prefix / "share/doc/hag/licenses"
        for name in "libssl-dev", "libcctz2", "nlohmann-json3-dev", "libcsv-source/libcsv.c", "common-licenses/Apache-2.0":
            self.assertIn("Copyright", (licenses / name).read_text(encoding="utf-8"), name)

    def test_there_are_four_packages(self):
        self.assertEqual({file.name for file in DIST.iterdir()}, {TARBALL, WHEEL, NPM_PACKAGE, DEB})

    def test_the_tarball(self):
        prefix = self.unpack()
        self.check(prefix / "bin/hag", prefix)

    def test_the_wheel(self):
        venv = self.folder / "venv"
        self.as_user("/usr/bin/python3", "-m", "venv", venv)
        self.as_user(venv / "bin/pip", "install", "--no-index", self.copy_of(WHEEL))
        self.check(venv / "bin/hag", venv)
        self.as_user(venv / "bin/pip", "uninstall", "--yes", "hag")
        self.assertEqual([file for file in venv.rglob("hag*") if file.is_file()], [])

    def test_the_npm_package(self):
        self.variables["PATH"] += os.pathsep + str(Path(shutil.which("npm")).parent)
        self.as_user("npm", "install", "--offline", "--ignore-scripts", "--prefix", ".", self.copy_of(NPM_PACKAGE))
        self.check(self.folder / "node_modules/.bin/hag", self.folder / "node_modules/hag")

    def test_auditwheel_agrees_with_the_tag(self):
        report = self.run_command(sys.executable, "-m", "auditwheel", "show", DIST / WHEEL, env={"PYTHONPATH": str(TOOLS)})
        [minor] = re.findall(r'consistent with the following platform tag: "manylinux_2_(\d+)_x86_64"', " ".join(report.split()))
        self.assertLessEqual(int(minor), 28)

    def test_the_programs_load_only_glibc(self):
        programs = self.unpack() / "bin"
        section = self.run_command("readelf", "--dynamic", programs / "hag", programs / "hag-main")
        glibc = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"}
        self.assertEqual(set(re.findall(r"\[(.*)\]", section)) | glibc, glibc)


class OnAnotherSystem(PortableTest):
    def setUp(self):
        super().setUp()
        self.program = self.unpack() / "bin/hag"

    def test_the_default_build_does_not_start_there(self):
        self.assertIn("error while loading shared libraries",
                      self.elsewhere(shutil.copy(Path(HAG).with_name("hag-main"), self.folder), "--version", status=127))

    def test_time_zones_need_no_files(self):
        self.write("script.hag", """
            let noon = parse_time("2030-07-01T12:00:00Z")
            print format_time(noon, "%H:%M", "US/Eastern")
            print format_time(noon, "%H:%M")
        """)
        self.variables["TZ"] = "Asia/Kolkata"
        self.assertEqual(self.elsewhere(self.program, "run", "script.hag").split(), ["08:00", "17:30"])

    def test_https_trusts_the_authorities_where_fedora_keeps_them(self):
        def answer(peer, stream):
            read_request(stream)
            peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlamp")

        authority = self.enterContext(closing(Authority()))
        server = self.enterContext(closing(TcpServer(answer, authority.context("IP:127.0.0.1"))))
        self.write("script.hag", f'print http_get("{server.url}").body')
        self.assertIn("certificate is not trusted", self.elsewhere(self.program, "run", "script.hag", status=1))
        self.write("pki/ca-trust/extracted/pem/tls-ca-bundle.pem", Path(authority.file).read_text())
        self.assertEqual(self.elsewhere(self.program, "run", "script.hag"), "lamp\n")

    def test_lines_are_edited_at_the_prompt(self):
        terminal = Terminal([self.program, "repl"], self.folder, self.variables)
        self.addCleanup(terminal.close)
        terminal.expect("> ")
        terminal.type(" * 7\x016\n")
        terminal.expect("42")


class OnOldGlibc(PortableTest):
    """What old_glibc.cpp does by itself only where glibc cannot."""

    def setUp(self):
        super().setUp()
        self.prefix = self.unpack()
        glibc = shutil.copytree(OLD_GLIBC, self.folder / "glibc", ignore=shutil.ignore_patterns("*.a", "gconv"))
        self.program = [glibc / "ld-2.28.so", "--inhibit-cache", "--library-path", glibc, self.prefix / "bin/hag-main"]

    def test_the_examples(self):
        self.check_examples(self.as_user, self.program, self.prefix)

    def test_an_exception_is_caught(self):
        self.assertIn("--no-such-flag", self.as_user(*self.program, "run", "a.hag", "--no-such-flag", status=2))

    def test_a_child_gets_its_folder_and_no_stray_descriptor(self):
        folder = self.folder / "a $folder"
        folder.mkdir()
        folder.chmod(0o777)
        server = {"command": "sh", "args": ["-c", "ls -l /proc/self/fd > descriptors"], "cwd": folder.name}
        self.write("hag.json", json.dumps({"mcpServers": {"probe": server}}))
        self.write("script.hag", "probe.anything()")
        with self.write("stray", "").open() as stray:
            self.as_user(*self.program, "run", "script.hag", status=3, pass_fds=[stray.fileno()])
        descriptors = (folder / "descriptors").read_text()
        self.assertIn("/descriptors", descriptors)
        self.assertNotIn("/stray", descriptors)
