"""Nothing that a release has promised disappears. `stored/promises.txt` is the list."""

from importlib import import_module

import pytest
from commands import ROOT, STORED, write

import hlo_opt
from hlo_opt.jobs.report import EXIT_CODES


@pytest.fixture
def generator(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    return import_module("generate_reference")


def test_promises_are_kept(generator):
    promised = (STORED / "promises.txt").read_text(encoding="utf-8").splitlines()
    assert promised
    assert sorted(set(promised) - generator.interface.promises()) == []


def test_list_only_grows(generator, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(generator, "reference", str)
    monkeypatch.setattr(generator, "REFERENCE", tmp_path / "reference.md")
    monkeypatch.setattr(generator, "PROMISES", listing := tmp_path / "promises.txt")
    monkeypatch.setattr(generator.interface, "promises", lambda: {"rule new"})
    write(listing, "rule old\n")

    def after(*flags):
        generator.main(flags, standalone_mode=False)
        return listing.read_text(), capsys.readouterr().out

    assert after() == ("rule old\n", "")
    assert after("--promise") == ("rule new\nrule old\n", "")


def test_each_exit_code_comes_about(cli):
    @hlo_opt.register_pass("erase-all")
    def erase_all(module):
        module.body.operations[0].erase()

    write("empty.mlir", "module {}")
    runs = {
        0: "in.mlir",
        1: "absent.mlir",
        2: "in.mlir --absent",
        3: "in.mlir --erase-all --check-equivalence",
        4: "empty.mlir --check-equivalence",
    }
    assert [cli(*runs[code].split()).code for code in EXIT_CODES] == [*runs]
