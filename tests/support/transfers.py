"""A check that files go to a remote browser and come back from it."""

import hashlib
import random

from .site import Site

PAGE = '''<input type=file multiple aria-label=Files onchange="show(this.files)"><p></p>
    <button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { show(this.files) }}).click()">Choose</button>
    <a download href="/large.bin">Large</a> <a href="/_/download?name=note.txt&text=hi">Small</a> <a download=empty.txt href="data:,">Empty</a>
    <script>async function show(files) {
      const digest = async file => new Uint8Array(await crypto.subtle.digest("SHA-1", await file.arrayBuffer())).toHex()
      document.querySelector("p").textContent = (await Promise.all([...files].map(async f => `${f.name} ${f.type} ${await digest(f)}`))).join()
    }</script>'''


def check_transfers(test, *arguments, **options):
    large = random.Random(1).randbytes(7 << 20)
    (test.folder / "large.bin").write_bytes(large)
    test.write("Zoë.csv", "a,b")
    test.write("index.html", PAGE)
    table = f"Zoë.csv text/csv {hashlib.sha1(b'a,b').hexdigest()}"
    with Site(test.folder) as site:
        done = test.run_script(f'''
            open "{site.url}"
            upload ["large.bin", "Zoë.csv"] into label "Files"
            expect text of css "p" == "large.bin application/octet-stream {hashlib.sha1(large).hexdigest()},{table}"
            upload "Zoë.csv" into button "Choose"
            expect text of css "p" == "{table}"
            for name in ["Large", "Small", "Empty"] {{ print (download {{ click role link name }}).path }}
        ''', *arguments, **options)
    test.assertTrue([(test.folder / path).read_bytes() for path in done.stdout.splitlines()] == [large, b"hi", b""])
