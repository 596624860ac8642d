"""Git repositories to work in."""

import os
import subprocess


def git(folder, *words):
    alone = {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    named = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    subprocess.run(
        ["git", *named, *map(str, words)], cwd=folder, env=alone, check=True, capture_output=True
    )


def repository(folder, remote=None):
    (folder / "src").mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "--message", "Begin")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
