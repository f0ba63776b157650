"""Build the wheel, install it away from the checkout, and check that it serves the dashboard."""

import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parents[1]
# What has to ship, and where it lands once installed.
SHIPPED = {
    "assets": "dashboard/assets",
    "demo_data": "dashboard/demo_data",
    "modeling/knowledge/string": "modeling/knowledge/string",
    "modeling/knowledge/reactome": "modeling/knowledge/reactome",
    "modeling/knowledge/ncbi": "modeling/knowledge/ncbi",
}
SECONDS_TO_START = 60


def install(scratch: Path) -> Path:
    environment = scratch / "environment"
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", scratch, CHECKOUT]
    subprocess.run(build, check=True)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin" / "pip", "install", "--quiet", "--no-compile"]
    wheel = next(scratch.glob("*.whl"))
    subprocess.run([*pip, "--constraint", CHECKOUT / "requirements.txt", wheel], check=True)
    return environment


def check_files(environment: Path) -> None:
    packages = next(environment.glob("lib/*/site-packages"))
    for source, target in SHIPPED.items():
        for file in (CHECKOUT / source).rglob("*.*"):
            if not (packages / target / file.relative_to(CHECKOUT / source)).exists():
                sys.exit(f"The wheel lacks {file.relative_to(CHECKOUT)}.")


def check_server(environment: Path, scratch: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--home", str(scratch / "home")]
    with subprocess.Popen([environment / "bin/crom3top", "serve", *options], cwd=scratch) as server:
        try:
            wait_until_healthy(server, port)
            fetch(port, "")
            if fetch(port, "assets/style.css") != (CHECKOUT / "assets/style.css").read_bytes():
                sys.exit("The installed dashboard does not serve its style sheet.")
        finally:
            server.terminate()


def wait_until_healthy(server: subprocess.Popen, port: int) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            fetch(port, "healthz")
            return
        except OSError:
            time.sleep(0.2)
    sys.exit("The installed dashboard did not answer at /healthz.")


def fetch(port: int, path: str) -> bytes:
    direct = build_opener(ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/{path}", timeout=30) as response:
        return response.read()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        environment = install(Path(scratch))
        check_files(environment)
        check_server(environment, Path(scratch))
    print("The wheel installs and serves the dashboard.")


if __name__ == "__main__":
    main()
