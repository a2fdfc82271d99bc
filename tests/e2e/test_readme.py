"""The README's own commands, and its links."""

import re
import subprocess

from sandbox.home import free_port
from sandbox.slipway import environment_without_settings
from test_dev_run import CHECKOUT, Run

README = (CHECKOUT / "README.md").read_text()


def commands_under(heading):
    section = README.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))


def test_the_walk_through_prints_what_it_says(request, tmp_path):
    dev, *options = commands_under("Run it").split("#")[0].split()
    # Without the ticker, only the walk-through's own passes ship, so no output depends on timing.
    command = [CHECKOUT / dev, *options, "--no-tick"]
    run = Run(command, tmp_path / ".sandbox", free_port(), tmp_path / "output", {})
    request.addfinalizer(run.stop)
    run.ready()

    script = commands_under("Ship a change and undo it")
    printed = subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=environment_without_settings(), text=True
    )
    promised = re.findall(r"^# (.*)", script, re.MULTILINE)
    assert printed.splitlines() == promised
    assert promised[0] == promised[-1] != promised[-3]


def test_the_readme_links_to_every_page_of_the_manual_and_to_nothing_missing():
    linked = {CHECKOUT / link for link in re.findall(r"\]\(([^):#]+)[)#]", README)}
    assert set((CHECKOUT / "docs").glob("*.md")) <= linked
    assert all(path.exists() for path in linked)
