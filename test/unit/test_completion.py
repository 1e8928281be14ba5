"""Completion, asked for as each shell's script asks."""

import pytest


@pytest.fixture
def complete(cli, monkeypatch, capfd):
    def run(shell, *words):
        monkeypatch.setenv("_HLO_OPT_COMPLETE", f"{shell}_complete")
        monkeypatch.setenv("COMP_WORDS", " ".join(["hlo-opt", *words]))
        monkeypatch.setenv("COMP_CWORD", words[-1] if shell == "fish" else str(len(words)))
        with pytest.raises(SystemExit, match="0"):
            cli()
        return capfd.readouterr().out.replace("plain,", "").split()

    return run


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("--precomp", "--precompile"),
        ("in.mlir --inline --symbol-d", "--symbol-dce"),
        ("--split", "--split-input-file"),
        ("-p inline,opti", "inline,optimize"),
        ("--explain cancel-nega", "cancel-negations"),
        ("--emit byte", "bytecode"),
    ],
)
def test_names(complete, shell, words, offered):
    assert offered in complete(shell, *words.split())


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_whole_word_is_offered_after_equals(complete, shell):
    assert "--pipeline=inline,cse" in complete(shell, "--pipeline=inline,cs")


def test_bash_splits_the_word_at_equals(complete):
    assert complete("bash", "--pipeline", "=", "inline,cs") == ["inline,cse"]
    assert "negation" in complete("bash", "--trace", "=")


def test_a_file_follows_a_bare_option(complete):
    assert complete("bash", "--trace", "cancel") == ["file,cancel"]
