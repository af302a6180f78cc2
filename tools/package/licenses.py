"""The licences of the libraries that are inside the portable program."""

import re
import shutil
from pathlib import Path

from debian import owner_of, source_of

COMMON = Path("/usr/share/common-licenses")
NOTICE = """\
hag is under the MIT licence, in ../copyright. The program also holds code of other projects. Each file here is
Debian's record of one of them, under the name of its Debian package. The texts that they cite in
/usr/share/common-licenses are in common-licenses/.

libcsv is under the GNU Lesser General Public License, and its source is in libcsv-source/. To link hag with a changed
libcsv, install that in place of Debian's libcsv.a, and run `./dev package` in hag's source.
"""


def gather(libraries: set[Path], folder: Path) -> None:
    """Adds to the licences that cmake/package.cmake has put in the folder."""
    if not folder.is_dir():
        raise SystemExit("The libraries' licences are missing: this system keeps nothing in /usr/share/doc.")
    for package in set(map(owner_of, libraries)):
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package)

    records = "".join(file.read_text(encoding="utf-8") for file in folder.iterdir())
    (folder / COMMON.name).mkdir()
    for name in set(re.findall(rf"{COMMON}/([\w.-]*\w)", records)):
        shutil.copy(COMMON / name, folder / COMMON.name)

    (folder / "libcsv-source").mkdir()
    for name in "libcsv.c", "csv.h", "COPYING.LESSER":
        shutil.copy(source_of("libcsv-dev") / name, folder / "libcsv-source")
    (folder / "README").write_text(NOTICE, encoding="utf-8")
