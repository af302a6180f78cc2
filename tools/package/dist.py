"""Makes every package of the default build, in build/dist. `./dev package` builds, and then runs this."""

import platform
import shutil
import tempfile
from pathlib import Path

import formats
import licenses
import portable
from project import BUILD, DOCS, install, output_of

DIST = BUILD / "dist"


def main() -> None:
    if platform.machine() != "x86_64" or platform.freedesktop_os_release().get("VERSION_CODENAME") != "bookworm":
        raise SystemExit("The packages are made on Debian 12 for x86-64, from its libraries.")
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        install(tree)
        libraries = portable.link(tree / "bin")
        licenses.gather(libraries, tree / DOCS / "licenses")
        print(formats.write_tarball(tree, DIST))
        print(formats.write_wheel(tree, DIST, "manylinux_2_28_x86_64"))
        print(formats.write_npm_package(tree, DIST))
        output_of("cpack", "-B", scratch)
        [deb] = Path(scratch).glob("*.deb")
        print(shutil.copy(deb, DIST))


if __name__ == "__main__":
    main()
