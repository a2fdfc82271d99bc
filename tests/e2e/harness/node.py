"""Runs a short script against an official npm package."""

import json
import os

from harness.needs import need_npm
from sandbox.home import run


def node(specs, script, given):
    """The script is the body of an async function of `given`. Both it and the result are JSON."""
    program = f"""(async given => {{ {script} }})(JSON.parse(require("fs").readFileSync(0)))
        .then(result => console.log(JSON.stringify(result)))"""
    environment = {**os.environ, "NODE_PATH": str(need_npm(*specs) / "node_modules")}
    return json.loads(run(["node", "-e", program], json.dumps(given), environment))
