"""What help, editors and type checkers see of the public functions."""

import ast
import inspect
import pydoc
import runpy
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import numerosity
from numerosity.cli.main import main

ROOT = Path(__file__).parent.parent
EDITOR = {"environment": jedi.InterpreterEnvironment()}


def function_of(command):
    return getattr(numerosity, "list_models" if command == "models" else command)


@pytest.mark.parametrize("command", main.list_commands(None))
def test_every_flag_is_a_keyword_with_a_type_and_a_meaning(command):
    function = function_of(command)
    keywords, text = inspect.signature(function).parameters, pydoc.render_doc(function)
    flags = [flag for flag in main.get_command(None, command).params if flag.param_type_name == "option"]
    assert {flag.name for flag in flags} - keywords.keys() <= {"tidy"}
    assert all(flag.help for flag in flags)
    for name, keyword in keywords.items():
        assert keyword.kind != keyword.VAR_KEYWORD
        assert keyword.annotation is not keyword.empty
        assert f"`{name}`" in text or f"    {name}: " in text


def test_the_signatures_and_the_page_of_options_are_up_to_date():
    generate = runpy.run_path(str(ROOT / "docs/generate.py"))
    assert generate["STUB"].read_text() == generate["stub"](), "run: make api"
    assert generate["PAGE"].read_text() == generate["page"](), "run: make api"


def test_a_notebook_and_an_editor_complete_options():
    in_notebook = jedi.Interpreter("numerosity.fit(prior_", [{"numerosity": numerosity}]).complete()
    assert [completion.name for completion in in_notebook] == ["prior_exponent="]
    in_editor = jedi.Script("import numerosity\nnumerosity.fit(prior_", **EDITOR).complete()
    assert [completion.name for completion in in_editor] == ["prior_exponent="]


def test_an_editor_follows_each_public_name_to_its_code():
    path = ROOT / "pipeline/__init__.py"
    editor, homes = jedi.Script(path=path, **EDITOR), {}
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.alias) and node.name in numerosity.__all__:
            homes[node.name] = editor.goto(node.lineno, node.col_offset, follow_imports=True)[-1].module_path.resolve()
    for name in numerosity.__all__:
        public = inspect.unwrap(getattr(numerosity, name))
        assert homes[name] == Path(inspect.getfile(public)).resolve()


@pytest.mark.slow
def test_a_type_checker_knows_options_and_results(tmp_path):
    lines = [
        "import numerosity",
        "numerosity.fit('a.csv', fix={'alpha': 0.3}, effect='a ~ load', responses='1-9').converged",
        "numerosity.fit('a.csv', by='site')['a'].converged",
        "numerosity.fit('a.csv', sede=2)",
        "numerosity.simulate('exp1', participants='ten')",
        "numerosity.load('a').convergd",
    ]
    (tmp_path / "script.py").write_text("\n".join(lines))
    words = [
        sys.executable,
        "-m",
        "mypy",
        "--cache-dir",
        ROOT / ".mypy_cache",
        "--config-file",
        ROOT / "pyproject.toml",
    ]
    run = subprocess.run([*words, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert {int(line.split(":")[1]) for line in run.stdout.splitlines() if ": error:" in line} == {4, 5, 6}
