"""Random sequences of C calls, with every argument one that the header allows. None may crash or find a fault."""

import ctypes
import itertools
import os
import random
import re
import time
from collections import defaultdict
from pathlib import Path

from treewright._native import library

PROJECT = Path(__file__).parents[3]
HEADER = re.sub(r"/\*.*?\*/", "", (PROJECT / "include/treewright.h").read_text(), flags=re.DOTALL)
DECLARATIONS = re.findall(r"^(\w[\w *]*?)(tw_\w+)\(([^)]*)\);", HEADER, flags=re.MULTILINE)
TEXTS = [
    b"",
    b"\xff",
    b"NP",
    b"f1",
    b"'a'",
    b"owls hunt",
    b"owls/N hunt/V",
    b"(S (NP (N owls)) (VP (V hunt))) (S (NP (N a) (N b)) (VP (V c))) (())",
    b"(S (NP (N owls)) (VP (V hunt)))",
    b"1 owls _ N _ _ 2 nsubj _ _\n2 hunt _ V _ _ 0 root _ _\n",
    b"owls N B-NP B-NP\nhunt V B-VP O\n",
    b"S -> S S | 'owls' | 'hunt' |",
]
MODELS = [
    (PROJECT / f"tests/models/{name}.tw.gz").read_bytes() for name in ("grammar", "deps", "chunker", "phonotactics")
]
OPTIONS = (
    "method=plain method=spectral method=memory method=lscg method=srn method=combination kbest=3 posteriors=true "
    "count=true partial=true input=tagged input=text input=json to=chunks to=conllu to=json task=parse task=clauses "
    "threads=2 max-words=1 svg=true unlabelled=true rules=evalb voting=stacked classes=2 skip-invalid=true dev=1 "
    "heads=2 terminals=tags restyle=prague scheme=ioe1 effort=best"
)
QUICK = {b"epochs": b"1", b"hidden": b"16", b"runs": b"1", b"search-work": b"0", b"samples": b"3", b"states": b"2"}


def call_something(chance, pool):
    result, name, declared = chance.choice(DECLARATIONS)
    arguments, outputs, error, text = [], [], ctypes.c_void_p(), b""
    for parameter in (own.strip() for own in declared.split(",") if own != "void"):
        kind, stars = parameter.removeprefix("const ").removeprefix("struct ").split()[0], parameter.count("*")
        if kind == "tw_error" and stars == 2:
            value = ctypes.byref(error)
        elif kind.startswith("tw_") and stars == 1:
            value = (
                chance.choice(pool[kind]) if pool[kind] and (kind == "tw_options" or chance.random() < 0.95) else None
            )
            if name.endswith("_free") and value:
                pool[kind].remove(value)
        elif kind.startswith("tw_") and stars == 2:
            given = parameter.startswith("const") and pool[kind]
            value = (ctypes.c_void_p * 4)(*(chance.choices(pool[kind], k=4) if given else []))
            outputs += [] if parameter.startswith("const") else [(kind, value)]
        elif kind == "char" and stars == 2:
            value = (ctypes.c_char_p * 4)(*chance.choices(TEXTS[2:], k=4))
        elif re.search(r"\*(path|input|output)$", parameter) or name == "tw_score_files" and kind == "char":
            value = str(chance.randrange(len(TEXTS) + 1)).encode()
        elif parameter.startswith("const") and kind in ("char", "void"):
            value = text = chance.choice(TEXTS + MODELS * (kind == "void"))
        elif stars:
            value = (ctypes.c_size_t * 4)(*chance.choices([0, 1, 2], k=4))
        elif kind == "size_t":
            sizes = [0, 1, 2, 3] + [2**64 - 1] * (not parameter.endswith(("count", "capacity", "room")))
            value = len(text) if parameter.endswith("length") else chance.choice(sizes)
        else:
            value = chance.choice([0.0, 0.5, 1.0, -1.0, float("nan")]) if kind == "double" else None
        arguments.append(value)
    if name == "tw_options_set":
        arguments[1:3] = chance.choice(OPTIONS.encode().split()).split(b"=")
    returned = getattr(library, name)(*arguments)
    message = library.tw_error_message(error) if error else b""
    library.tw_error_free(error)
    assert b"a fault in treewright" not in message, name
    for kind, handles in outputs:
        pool[kind] += filter(None, handles)
    if name.endswith("_new") and "*" in result:
        pool[name.removesuffix("_new")].append(returned)


def test_sequences_of_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seconds, started = os.environ.get("TREEWRIGHT_FUZZ_SECONDS"), time.monotonic()
    for seed in itertools.count():
        if time.monotonic() - started > float(seconds) if seconds else seed == 3:
            break
        for number, text in enumerate(TEXTS):
            Path(str(number)).write_bytes(text)
        chance, pool = random.Random(seed), defaultdict(list)
        for _ in range(2000):
            if not pool["tw_options"]:
                pool["tw_options"].append(library.tw_options_new())
            for option in QUICK.items():
                library.tw_options_set(pool["tw_options"][-1], *option, None)
            call_something(chance, pool)
        for kind, handles in pool.items():
            for handle in handles:
                getattr(library, f"{kind}_free")(handle)
