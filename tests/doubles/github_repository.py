"""The git side of the GitHub double: commits, branches and three-way merges, in memory."""

import difflib
import hashlib
import secrets
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


class Conflict(Exception):
    pass


def blob_sha(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


@dataclass
class Commit:
    sha: str
    parents: list
    files: dict
    message: str


@dataclass
class Pull:
    number: int
    title: str
    body: str
    branch: str
    base: str
    head: str
    fork: str  # where its branch left the base
    state: str = "open"
    merged_as: str | None = None
    computed_for: tuple | None = None  # the tips that `mergeable` is known for


def merge_file(ours, origin, theirs):
    if origin in (ours, theirs) or ours == theirs:
        return theirs if ours == origin else ours
    if None in (ours, origin, theirs):
        raise Conflict
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("ours", "origin", "theirs")]
        for path, data in zip(paths, (ours, origin, theirs), strict=True):
            path.write_bytes(data)
        done = subprocess.run(["git", "merge-file", "-p", *paths], capture_output=True, check=False)
    if done.returncode != 0:
        raise Conflict
    return done.stdout


class Repository:
    def __init__(self, name, files):
        self.name = name
        self.commits = {}
        self.branches = {"main": self.commit([], dict(files), "Begin")}
        self.pulls = {}
        self.settings = dict.fromkeys(
            ["allow_merge_commit", "allow_squash_merge", "allow_rebase_merge"], True
        )
        self.protected = []  # patterns of branches that take no pushes
        self.merge_refusals = []  # the words of the next 405s
        self.needs_review = False

    def commit(self, parents, files, message):
        sha = secrets.token_hex(20)
        self.commits[sha] = Commit(sha, parents, files, message)
        return sha

    def at(self, ref):
        return self.commits.get(self.branches.get(ref, ref))

    def write(self, branch, path, data, message):
        """None deletes the file."""
        files = {**self.at(branch).files, path: data}
        files = {path: data for path, data in files.items() if data is not None}
        self.branches[branch] = self.commit([self.branches[branch]], files, message)
        for pull in self.pulls.values():
            if pull.state == "open" and pull.branch == branch:
                pull.head = self.branches[branch]
        return self.at(branch)

    def history(self, sha):
        """Newest first, by first parents."""
        commits = [self.commits[sha]]
        while commits[-1].parents:
            commits.append(self.commits[commits[-1].parents[0]])
        return commits

    def fork_of(self, branch, base):
        on_base = {commit.sha for commit in self.history(self.branches[base])}
        return next(c.sha for c in self.history(self.branches[branch]) if c.sha in on_base)

    def commits_of(self, pull):
        history = self.history(pull.head)
        return history[: history.index(self.commits[pull.fork])][::-1]

    def merged_files(self, base, origin, head):
        sides = [self.at(ref).files for ref in (base, origin, head)]
        paths = sides[0].keys() | sides[2].keys()
        files = {path: merge_file(*(side.get(path) for side in sides)) for path in paths}
        return {path: data for path, data in files.items() if data is not None}

    def can_merge(self, pull):
        try:
            self.merged_files(pull.base, pull.fork, pull.head)
        except Conflict:
            return False
        return True

    def merge(self, pull, method):
        tip = self.branches[pull.base]
        if method == "rebase":
            for commit in self.commits_of(pull):
                files = self.merged_files(tip, commit.parents[0], commit.sha)
                tip = self.commit([tip], files, commit.message)
        else:
            parents = [tip, pull.head] if method == "merge" else [tip]
            tip = self.commit(parents, self.merged_files(tip, pull.fork, pull.head), pull.title)
        self.branches[pull.base] = pull.merged_as = tip
        pull.state = "closed"

    def diff(self, pull):
        old, new = self.at(pull.fork).files, self.at(pull.head).files
        lines = []
        for path in sorted(old.keys() | new.keys()):
            if old.get(path) != new.get(path):
                sides = [files.get(path, b"").decode().splitlines(True) for files in (old, new)]
                lines += [f"diff --git a/{path} b/{path}\n"]
                lines += difflib.unified_diff(*sides, f"a/{path}", f"b/{path}")
        return "".join(lines)
