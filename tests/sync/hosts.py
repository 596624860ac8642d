"""nginx, Apache, MinIO and Syncthing, on loopback and with every other connection turned off."""

import base64
import hashlib
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3
import pytest

from tests.sync.rclone import PASSWORD, USER
from wamp_py.sync.link import Target

INSTALLED = Path(__file__).parents[2] / ".venv/hosts"  # by .ci/hosts

NGINX = """
load_module {module};
daemon off; master_process off; pid {root}/pid; events {{}}
http {{
  access_log off;
  {temporary}
  server {{
    listen 127.0.0.1:{port}; root {root}/files; client_max_body_size 0;
    dav_methods PUT DELETE MKCOL; dav_ext_methods PROPFIND OPTIONS;
    auth_basic memory; auth_basic_user_file {root}/passwords;
  }}
}}"""

APACHE = """
{modules}
ServerName localhost
Listen 127.0.0.1:{port}
User nobody
Group nogroup
PidFile {root}/pid
ErrorLog {root}/log
DefaultRuntimeDir {root}
DocumentRoot {root}/files
DavLockDB {root}/locks
<Directory {root}/files>
  Dav On
  AuthType Basic
  AuthName memory
  AuthUserFile {root}/passwords
  Require valid-user
</Directory>"""
APACHE_MODULES = "mpm_event dav dav_fs auth_basic authn_core authn_file authz_core authz_user"

SYNCTHING = """<configuration version="51">
  <folder id="memory" path="{folder}" rescanIntervalS="1" fsWatcherEnabled="false">
    <device id="{own}"/><device id="{peer}"/><minDiskFree unit="%">0</minDiskFree>
  </folder>
  <device id="{own}"><address>tcp://127.0.0.1:{port}</address></device>
  <device id="{peer}"><address>tcp://127.0.0.1:{peer_port}</address></device>
  <gui enabled="false"><address>127.0.0.1:0</address></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:{port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <crashReportingEnabled>false</crashReportingEnabled>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
  </options>
</configuration>"""


def program(name):
    places = [INSTALLED / "bin", INSTALLED / "usr/sbin", "/usr/sbin", os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(map(str, places))) or pytest.fail(
        f"This test needs {name}. Run `make hosts`."
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "env": os.environ | environment}
    with subprocess.Popen(list(map(str, command)), start_new_session=True, **quiet) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


@contextmanager
def web_root():
    """One that Apache can use after it has given up root's rights."""
    with TemporaryDirectory() as name:
        (files := Path(name, "files")).mkdir()
        for folder in (files, files.parent):
            folder.chmod(0o777)
        digest = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
        Path(name, "passwords").write_text(f"{USER}:{{SHA}}{digest}\n")
        yield files.parent


def webdav(port):
    return [Target(f"webdav://{USER}@127.0.0.1:{port}/my%20notes/été", PASSWORD)] * 2


# Each of these gives the target as two devices reach it.


@contextmanager
def nginx():
    port, module = free_port(), "usr/lib/nginx/modules/ngx_http_dav_ext_module.so"
    with web_root() as root:
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = " ".join(f"{kind}_temp_path {root}/{kind};" for kind in kinds)
        found = next(each for each in (INSTALLED / module, Path("/", module)) if each.exists())
        settings = NGINX.format(root=root, port=port, module=found, temporary=temporary)
        (root / "conf").write_text(settings)
        with running([program("nginx"), "-c", root / "conf"], port):
            yield webdav(port)


@contextmanager
def apache():
    port, names = free_port(), APACHE_MODULES.split()
    modules = "\n".join(f"LoadModule {n}_module /usr/lib/apache2/modules/mod_{n}.so" for n in names)
    with web_root() as root:
        (root / "conf").write_text(APACHE.format(root=root, port=port, modules=modules))
        with running([program("apache2"), "-DFOREGROUND", "-d", root, "-f", root / "conf"], port):
            yield webdav(port)


@contextmanager
def minio():
    port, region = free_port(), "eu-north-1"
    settings = {"ROOT_USER": USER, "ROOT_PASSWORD": PASSWORD, "SITE_REGION": region}
    settings |= dict.fromkeys(("UPDATE", "BROWSER", "CALLHOME_ENABLE"), "off")
    with TemporaryDirectory() as root:
        command = [program("minio"), "server", f"{root}/files", "--certs-dir", f"{root}/certs"]
        command += ["--address", f"127.0.0.1:{port}", "--quiet"]
        with running(command, port, **{f"MINIO_{n}": value for n, value in settings.items()}):
            endpoint = f"http://127.0.0.1:{port}"
            keys = {"aws_access_key_id": USER, "aws_secret_access_key": PASSWORD}
            boto3.client("s3", region, endpoint_url=endpoint, **keys).create_bucket(Bucket="memory")
            address = f"s3://{USER}@memory/my%20notes/été?endpoint={endpoint}&region={region}"
            yield [Target(address, PASSWORD)] * 2


@contextmanager
def syncthing():
    with TemporaryDirectory() as root, ExitStack() as stack:
        homes, ports, ids = [Path(root, name) for name in "ab"], [free_port(), free_port()], []
        for home in homes:
            command = [program("syncthing"), "--home", home]
            subprocess.run([*command, "generate", "--no-port-probing"], check=True)
            ids.append(subprocess.check_output([*command, "device-id"], text=True).strip())
        for own, peer in ((0, 1), (1, 0)):
            (folder := homes[own] / "Sync").mkdir()
            about = {"own": ids[own], "peer": ids[peer], "peer_port": ports[peer]}
            settings = SYNCTHING.format(folder=folder, port=ports[own], **about)
            (homes[own] / "config.xml").write_text(settings)
            command = [program("syncthing"), "--home", homes[own], "serve", "--no-browser"]
            stack.enter_context(running([*command, "--no-restart", "--no-upgrade"], ports[own]))
        yield [Target(str(home / "Sync/memory")) for home in homes]
