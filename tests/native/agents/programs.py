"""The real Claude Code, Codex and Gemini CLI, each run in a temporary home with only loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from tests.native.agents import mock_model
from wamp_py.builder.cache import cache_folder

PACKAGES = [
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.4",
    "@google/gemini-cli@0.72.0",
]
MOCK = f"http://127.0.0.1:{mock_model.PORT}"
CODEX_CONFIG = f"""\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false

[model_providers.mock]
name = "mock"
base_url = "{MOCK}/v1"
wire_api = "responses"
"""
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
}


def installed():
    """The `node_modules` that holds them, 800 MB. CODING_AGENTS may name the folder around it."""
    folder = Path(os.environ.get("CODING_AGENTS") or cache_folder() / "coding-agents")
    if not (folder / "package-lock.json").exists():
        install = ["npm", "install", "--ignore-scripts", "--prefix", folder, *PACKAGES]
        subprocess.run(install, check=True)
    return folder / "node_modules"


class Home:
    def __init__(self, path, modules, trusted):
        self.path = path
        self.claude = next(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
        self.codex = next(modules.glob("@openai/codex-linux-*/vendor/*/bin/codex"))
        self.gemini = modules / "@google/gemini-cli/bundle/gemini.js"
        self.environment = {
            "HOME": str(path),
            "PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin",
            "ANTHROPIC_BASE_URL": MOCK,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
            "ENABLE_TOOL_SEARCH": "false",
            "GOOGLE_GEMINI_BASE_URL": MOCK,
            "GEMINI_API_KEY": "made-up",
        }
        for name, text in {
            ".codex/config.toml": CODEX_CONFIG,
            ".gemini/settings.json": json.dumps(GEMINI_SETTINGS),
            ".gemini/trustedFolders.json": json.dumps({str(trusted): "TRUST_FOLDER"}),
        }.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
        (path / ".cache/huggingface").mkdir(parents=True)
        (path / ".cache/huggingface/hub").symlink_to(HF_HUB_CACHE)
        (path / ".cache/wamp-py").symlink_to(cache_folder())

    def _start(self, *command, cwd=None):
        """Its processes end with it."""
        alone = [
            "unshare",
            "--map-root-user",
            "--net",
            "--pid",
            "--fork",
            "--mount-proc",
            "--kill-child",
        ]
        return subprocess.Popen(
            [*alone, *map(str, command)],
            cwd=cwd or self.path,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *command, cwd=None, status=0):
        with self._start(*command, cwd=cwd) as process:
            output = process.communicate()[0]
        assert process.returncode == status, output
        return output

    def wamp_py(self, *words, **options):
        return self.run(sys.executable, "-m", "wamp_py", *words, **options)

    def session(self, client, folder, prompt, reply="Noted.", query=None):
        """The requests that the model got."""
        recall = "mcp__wamp-py__recall_lore"
        command = {
            "claude-code": [self.claude, "-p", prompt, "--allowedTools", recall],
            "codex": [self.codex, "exec", prompt],
            "gemini": ["node", self.gemini, "-m", "gemini-2.5-flash", "-p", prompt],
        }[client]
        if client == "codex" and query:  # or it would not wait for the server to start
            command += ["-c", "mcp_servers.wamp-py.required=true"]
        if client == "gemini":
            command.append("--allowed-tools=mcp_wamp-py_recall_lore")
        script, requests = json.dumps({"reply": reply, "query": query}), self.path / "requests.json"
        self.run(sys.executable, mock_model.__file__, script, requests, *command, cwd=folder)
        return json.loads(requests.read_text())

    def trust_codex_hooks(self):
        """As the person does in /hooks."""
        hello = {"clientInfo": {"name": "test", "version": "1"}}
        with self._start(self.codex, "app-server") as server:
            for number, (method, params) in enumerate(
                {"initialize": hello, "hooks/list": {}}.items()
            ):
                print(
                    json.dumps({"id": number, "method": method, "params": params}),
                    file=server.stdin,
                    flush=True,
                )
                replies = (json.loads(line) for line in server.stdout if line.startswith("{"))
                reply = next(each for each in replies if each.get("id") == number)
            server.communicate()
        with (self.path / ".codex/config.toml").open("a") as config:
            for hook in reply["result"]["data"][0]["hooks"]:
                config.write(
                    f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
                )
