"""Converts every recording in a folder, and checks each script: check_folder.py HAG FOLDER"""

import subprocess
import sys
import tempfile
from pathlib import Path

hag, folder = sys.argv[1:]
recordings = sorted(path for path in Path(folder).iterdir() if path.suffix in (".json", ".side"))
failures = 0
with tempfile.TemporaryDirectory() as scratch:
    for recording in recordings:
        script = Path(scratch, recording.stem + ".hag")
        runs = [subprocess.run([hag, *arguments], capture_output=True, text=True)
                for arguments in (["gen", recording, "-o", script], ["check", script])]
        notes = "".join(run.stderr for run in runs)
        if any(run.returncode for run in runs) or "the script fails there" in notes:
            failures += 1
            print(f"{recording}:\n{notes}")
print(f"{len(recordings) - failures} of {len(recordings)} recordings convert whole and pass `hag check`")
sys.exit(failures > 0 or not recordings)
