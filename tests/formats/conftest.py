import pytest

from otsolve.runtime.errors import InputError


@pytest.fixture
def saved(tmp_path):
    """Save text, with | for a tab, or bytes, and give the path."""

    def save(content, name="data.txt"):
        if isinstance(content, str):
            content = content.replace("|", "\t").encode()
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.fixture
def refusal(saved):
    """The message with which a reader refuses some text, from after the file's name."""

    def refuse(reader, content, *args, **options):
        path = saved(content)
        with pytest.raises(InputError) as caught:
            reader(path, *args, **options)
        assert str(caught.value).startswith(str(path))
        return str(caught.value).removeprefix(str(path)).lstrip(",: ")

    return refuse
