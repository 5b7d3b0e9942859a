"""No option is ignored in silence. The tests walk the commands, and so cover any new one."""

import shutil

import click
import pytest

from otsolve_client.cli.main import cli
from otsolve_client.cli.session import Session
from tests.running import EXAMPLES, otsolve


def walk(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from walk(command, (*path, name))
        else:
            yield " ".join([*path, name]), command


COMMANDS = {name: command for name, command in walk(cli) if name != "examples"}
WEIGHTS = "--weight A=3 --weight B=2 --weight C=2.5"
NEEDS = {
    "audit": "t.csv --project abc.toml",
    "compare": "t.csv --with-erc WeL",
    "evaluate": "t.csv --ranking A>>B>>C",
    "constraints": "dutch.toml",
    "convert": "t.csv --to json",
    "simulate": "t.csv --trials 2 --pairs 4 --languages 2",
    "syllables": "--length 2",
    "maxent predict": f"t.csv {WEIGHTS}",
    "maxent simulate": f"t.csv {WEIGHTS}",
    "maxent compare": "t.csv --without B",
    "maxent bootstrap": "t.csv -n 3",
    "stochastic predict": "t.csv --value A=3 --value B=2 --value C=2.5",
    "stochastic simulate": "t.csv --value A=3 --value B=2 --value C=2.5",
    "stochastic bootstrap": "t.csv -n 3",
    "stochastic cross-validate": "t.csv -k 2 --sigma2 10",
    "stochastic compare": "t.csv -k 2",
    "stochastic learn": "t.csv --trials 5 -n 1",
    "stochastic order bootstrap": "t.csv -n 2 --a-priori C>>B",
    "stochastic order cross-validate": "t.csv -k 2 --slip 0.1",
    "stochastic order simulate": "t.csv --ranking C>>B",
    "ur discover": "paradigms.csv",
    "ur predict": "dutch.toml /bad/",
}
FILES = {
    "abc.toml": 'segments = "a b x y"\n[changes]\ndelete = true\ninsert = true\n'
    '[markedness]\nA = "{a, b, y}"\nB = "x"\n[faithfulness]\nC = "Dep"\nD = "Max"\n',
    "t.csv": "input,output,n,A,B,C\na,x,9,0,1,0\na,y,3,1,0,0\nb,x,0,0,0,1\nb,y,0,1,0,0\n",
    "paradigms.csv": "meaning,sg,pl\nbush,mat,mada\ncat,kat,kata\n",
    "attested.csv": "language,a\nL,x\n",
    "heard.csv": "input,output,n,speaker\nb,x,7,S\n",
    "priors.csv": "constraint,mu,sigma2\nA,1,2\nB,1,2\nC,1,2\n",
}


def arguments(name):
    return [*name.split(), *NEEDS.get(name, "dutch.toml" if "ur " in name else "t.csv").split()]


def options(wanted):
    return [
        pytest.param(name, option, id=f"{name} {option.opts[0]}")
        for name, command in COMMANDS.items()
        for option in command.params
        if isinstance(option, click.Option) and wanted(option.name)
    ]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "dutch.toml", tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


OF_THE_DATA = {
    "data_file": ["heard.csv"],
    "most_frequent": [],
    "a_priori": ["B >> A"],
    "markedness": ["A"],
    "faithfulness": ["A"],
    "ignore": ["C"],
    "frequency": ["C"],
    "sheet": ["one"],
    "format": ["json"],
    "encoding": ["utf-16"],
    "ercs": ["WLe"],
    "names": ["X,Y,Z"],
}


@pytest.mark.parametrize(("name", "option"), options(OF_THE_DATA.__contains__))
def test_an_option_about_the_data_changes_the_answer_or_is_refused(name, option):
    command = arguments(name) + ["--json"] * (name != "convert")
    if option.name != "most_frequent" and "--most-frequent" in otsolve(*command, "-h").stdout:
        command.append("--most-frequent")  # which makes the data consistent
    given = otsolve(*command, option.opts[0], *OF_THE_DATA[option.name])
    if option.hidden:
        assert given.exit_code == 2
        assert f"{option.opts[0]} has no effect: " in given.stderr
    else:
        assert given.output != otsolve(*command).output


OF_THE_SESSION = {"as_json", "everything", "destination", "timeout", "maxima", "server", "workers"}
TESTED_APART = {
    *OF_THE_DATA,
    *OF_THE_SESSION,
    "to",
    "candidates",
    "save",
    "checkpoint",
    "scheduler",
    "mixture",
    "maxent",
    "with_maxent",
}
VALUES = {
    "project": "dutch.toml",
    **dict.fromkeys(["onto", "lacking", "features"], "A"),
    "claims": "LWe",
    **dict.fromkeys(["constraints", "add"], "*V"),
    "ranking": "B>>A>>C",
    "priors": "priors.csv",
    "attested": "attested.csv",
    "segments": "N=+nasal",
    "fixed": "A=7",
    "noise": "0.25",
}


def value_for(option):
    if option.is_flag:
        return [(option.secondary_opts or option.opts)[0]]
    if isinstance(option.type, click.Choice):
        choice = next(choice for choice in option.type.choices if choice != option.default)
        return [option.opts[0], choice]
    named = option.metavar == "NAME=X"
    return [option.opts[0], VALUES.get(option.name, "A=7" if named else "7")]


class Called(BaseException):
    """Ends a command at its last call of the library."""


@pytest.mark.parametrize(("name", "option"), options(lambda name: name not in TESTED_APART))
def test_any_other_option_reaches_the_library_or_is_refused(name, option, monkeypatch):
    calls, call = [], Session.call
    first_step = {"graph": "build_graph", "ur predict": "learn_urs", "ur rich-base": "learn_urs"}

    def spy(session, operation, /, *args, **kwargs):
        ercs = [getattr(each, "ercs", "") for each in args]
        calls.append(repr((operation.__name__, args, kwargs, ercs)))
        if operation.__name__ != first_step.get(name):
            raise Called
        return call(session, operation, *args, **kwargs)

    def run(*extra):
        calls.clear()
        try:
            done = otsolve(*arguments(name), *extra)
        except Called:
            return calls.copy()
        assert done.exit_code == 2
        return done.stderr

    monkeypatch.setattr(Session, "call", spy)
    plain = run()
    assert isinstance(plain, list)
    assert run(*value_for(option)) != plain


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("other", ["--json", "--output=out.txt"])
def test_all_is_refused_where_everything_is_given_anyway(name, other):
    done = otsolve(*arguments(name), "--all", other)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "--all has no effect" in done.stderr


@pytest.mark.parametrize(("name", "option"), options("workers".__eq__))
def test_workers_are_refused_with_a_server(name, option):
    done = otsolve(*arguments(name), "--workers=2", "--server=127.0.0.1:1")
    assert (done.exit_code, "--workers has no effect" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        "t-order t.csv --data=heard.csv",
        "typology t.csv --data=heard.csv --limit=1",
        "typology t.csv --language=1 --overt",
        "check --erc=WL --sheet=one",
        "check --erc=WL --encoding=utf-8",
        "check --erc=WL --most-frequent",
        "check t.csv --constraints=X,Y,Z",
        "count t.csv --server=127.0.0.1:1 --max=states=9",
        "rank t.csv --faithfulness=A",
        "repair --erc=WL --weighted",
        "mixture t.csv --min-cluster=1",
        "mixture t.csv --method=betweenness --max-grammars=20",
        "graph t.csv --features=speaker",
        "simulate --format=csv",
        "simulate --a-priori=Max>>Dep",
        "simulate --method=likelihood --weighted",
        "simulate --weights=80,20 --languages=2-3",
        "simulate --scheduler=127.0.0.1:1 --workers=2",
        "syllables CV --length=2",
        "maxent fit t.csv --a-priori=A>>B",
        "maxent fit t.csv --markedness=A",
        "maxent fit t.csv --lower=-1 --negative",
        "maxent fit t.csv --priors-give=sigma",
        "maxent simulate t.csv --weight=A=1 -n 5 --data=heard.csv",
        "ur predict dutch.toml /bad/ --grammar=g.json --restarts=3",
        "ur predict dutch.toml /bad/ --grammar=g.json --seed=3",
        "ur rich-base dutch.toml --grammar=g.json --sigma2=3",
        "report dutch.toml --sheet=one",
        "convert t.csv --to json --candidates=all",
        "report dutch.toml --mixture",
        "convert t.csv --to=csv --all",
        "convert t.csv --to=csv --server=127.0.0.1:1",
    ],
)
def test_an_option_that_the_others_leave_no_use_is_refused(line):
    done = otsolve(*line.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert f"{line.split()[-1].partition('=')[0]} has no effect: " in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "basis t.csv -o x.tex -o x.png",
        "check t.csv --data heard.csv --data heard.csv",
        "evaluate t.csv --weight A=1 --weight A=2",
        "maxent fit t.csv --sigma2 A=1 --sigma2 A=2",
    ],
)
def test_a_value_that_a_second_would_replace_is_refused(line):
    done = otsolve(*line.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert " is given " in done.stderr


def test_a_later_number_replaces_an_earlier_with_a_word():
    done = otsolve("sample", "--erc=WLe", "-n", 1, "-n", 5)
    assert "the last counts" in done.stderr
    assert done.stdout == otsolve("sample", "--erc=WLe", "-n", 5).stdout


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "syllables"])
def test_every_answer_for_people_closes_with_what_was_read(name, folder):
    file = arguments(name)[len(name.split())]
    done = otsolve(*arguments(name))
    if name == "convert":
        assert done.stderr.startswith(f"otsolve: Read {file}: ")
        return
    account = done.stdout.splitlines()[-1]
    assert account.startswith(f"Read {file}: ")
    assert done.stdout.count("Read ") == 1
    assert "Read " not in otsolve(*arguments(name), "--json").output
    otsolve(*arguments(name), "-o", "page.html")
    assert f"Read {file}: " in (folder / "page.html").read_text("utf-8")
