import shutil

import pytest

from knight.workspace.repositories import find_repository, register, remote_id
from tests.files import git, repository


@pytest.fixture
def id_of(hub):
    return lambda folder: (found := find_repository(hub.workspace, folder)) and found.id


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:team/api.git",
        "ssh://git@example.com:2222/team/api",
        "https://example.com/Team/API.git/",
        "https://sam:p%40ss@example.com/team/api.git",
    ],
)
def test_every_spelling_of_a_remote_is_one_repository(url):
    assert remote_id(url) == "example.com/team/api"


def test_worktrees_subfolders_and_clones_are_one_repository(home, id_of):
    for name, remote in (("api", "git@example.com:team/api.git"), ("local", None)):
        first = repository(home / name, remote)
        git(first, "worktree", "add", home / f"{name}-tree")
        git(home, "clone", first, f"{name}-clone")
        places = (first, first / "src/deep", home / f"{name}-tree", home / f"{name}-clone")
        assert set(map(id_of, places)) == {"example.com/team/api" if remote else "~/local"}


def test_folders_with_one_name_are_apart(home, id_of):
    assert id_of(repository(home / "a/api")) != id_of(repository(home / "b/api"))
    assert id_of(home / "plain") == "~/plain"


def test_home_and_the_workspace_are_everywhere_even_under_git(home, root, id_of):
    git(home, "init")
    git(root, "init")
    assert [id_of(place) for place in (home, root, root / "memory", None)] == [None] * 4
    assert id_of(home / "one") != id_of(home / "two")


def test_a_deleted_worktree_is_still_known(hub, home, id_of):
    git(repository(home / "api", "https://example.com/team/api"), "worktree", "add", home / "tree")
    register(hub.workspace, home / "tree")
    shutil.rmtree(home / "tree")
    assert id_of(home / "tree/src") == "example.com/team/api"
