"""Runs `extract`, `ask` and `perform` against a real llama-server with a small open model: ./dev test models

A case must get a reply that fits its schema. Whether the reply is also right is only reported.
The first run needs micromamba, and keeps about 2 GB in ~/.cache/hag.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from support import HAG, environment  # noqa: E402

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hag"
REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"  # Apache 2.0
CHECKPOINT = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
# What hag says of a reply that fitted its schema, but gave up, named no element, or chose an action that failed.
MISTAKEN = re.compile(r"the model did not find that|the model found no action|the snapshot has no ref .*|(?<=  ✗ ).*")


@dataclass(frozen=True)
class Case:
    step: str
    expected: object
    reading: str = ""  # For `perform`: what shows that it was done.

    @property
    def verb(self) -> str:
        return self.step.split()[0]

    @property
    def script(self) -> str:
        lines = [self.step, f"output {self.reading}"] if self.reading else [f"output {self.step}"]
        return "\n".join([f"open {json.dumps((HERE / 'kettle.html').as_uri())}", *lines])


CASES = [
    Case('extract string "the name of the product"', "Blue kettle"),
    Case('extract number "the price in dollars"', 39),
    Case('extract string "the country where it is made"', "Portugal"),
    Case('extract {name: string, price: number} "the product"', {"name": "Blue kettle", "price": 39}),
    Case('ask "Is the kettle in stock?"', True),
    Case('ask "Is the kettle made in Japan?"', False),
    Case('ask "Is there a button that adds it to the cart?"', True),
    Case('ask "Is the kettle red?"', False),
    Case('perform "click the Add to cart button"', "Added", "page.title"),
    Case('perform "click the Save for later button"', "Saved", "page.title"),
    Case('perform "fill the Coupon field with SPRING"', "SPRING", 'value of label "Coupon"'),
    Case('perform "check the Gift wrap box"', True, 'checkbox "Gift wrap" is checked'),
]


def install_server() -> Path:
    prefix = CACHE / "llama.cpp"
    server = prefix / "bin" / "llama-server"
    if not server.exists():
        if not shutil.which("micromamba"):
            sys.exit("llama.cpp is installed with micromamba, which is not on PATH")
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*"],
                       check=True)
    return server


def install_model() -> Path:
    checkpoint = CACHE / REPOSITORY.partition("/")[2]
    model, partial = checkpoint / "q8_0.gguf", checkpoint / "partial"
    if model.exists():
        return model
    checkpoint.mkdir(parents=True, exist_ok=True)
    for name in CHECKPOINT:
        if not (checkpoint / name).exists():
            print(f"downloading {name}", file=sys.stderr)
            urllib.request.urlretrieve(f"https://huggingface.co/{REPOSITORY}/resolve/main/{name}", partial)
            partial.rename(checkpoint / name)
    with tempfile.TemporaryDirectory() as packages:
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", packages, "gguf==0.19.0"], check=True)
        subprocess.run([sys.executable, "-B", HERE / "convert.py", checkpoint, partial], check=True,
                       env=os.environ | {"PYTHONPATH": packages})
    return partial.rename(model)


def is_ready(url: str) -> bool:
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url + "/health", timeout=5):
            return True
    except OSError:
        return False


@contextmanager
def serve(program: Path, model: Path) -> Iterator[str]:
    """Gives the base URL. Sampling is greedy, so that runs on one machine agree."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", CACHE / "llama-server.log"
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --parallel 1 --temp 0 --n-predict 150".split()
    command = [str(program), "-m", str(model), *options]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            give_up = time.monotonic() + 120
            while not is_ready(url):
                if server.poll() is not None or time.monotonic() > give_up:
                    sys.exit(f"llama-server did not start; see {log}")
                time.sleep(0.2)
            yield url + "/v1"
        finally:
            server.terminate()


def judge(case: Case, url: str, flags: list[str]) -> tuple[str, str]:
    """Gives "right", "wrong" or "FAILED", and what came out."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "case.hag")
        script.write_text(case.script, encoding="utf-8")
        done = subprocess.run([HAG, "run", script, "--model", "compatible/local", "--timeout", "2s", *flags],
                              cwd=None if flags else folder, env=environment(OPENAI_BASE_URL=url),
                              capture_output=True, encoding="utf-8", timeout=400)
    if done.returncode == 0:
        return "right" if json.loads(done.stdout) == case.expected else "wrong", done.stdout.strip()
    if done.returncode == 1 and (mistake := MISTAKEN.search(done.stderr)):
        return "wrong", mistake[0]
    return "FAILED", "\n" + done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev test models", description=__doc__)
    parser.add_argument("--gguf", type=Path, help=f"a model to use instead of {REPOSITORY}")
    parser.add_argument("--debug", action="store_true", help="keep prompts and replies in hag-results/debug")
    arguments = parser.parse_args()
    verdicts: dict[str, list[str]] = {}
    with serve(install_server(), arguments.gguf or install_model()) as url:
        for case in CASES:
            verdict, detail = judge(case, url, ["--debug"] * arguments.debug)
            verdicts.setdefault(case.verb, []).append(verdict)
            print(f"{verdict:6} {case.step}: {detail}", flush=True)
    for verb, results in verdicts.items():
        fitted = len(results) - results.count("FAILED")
        print(f"{verb}: {fitted} of {len(results)} fitted the schema, {results.count('right')} right")
    return int(any("FAILED" in results for results in verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())
