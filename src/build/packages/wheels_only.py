"""Runs pip so that it cannot build a package, even one that a wheel asks for by its address."""

import sys

# The current folder is the suite's, whose modules must not stand in for the standard ones.
del sys.path[0]


def refuse_builds(event: str, arguments: "tuple[object, ...]") -> None:
    # Every build, and the reading of a source package's metadata, is done by another Python.
    if event == "subprocess.Popen" and arguments[0] == sys.executable:
        sys.exit("That package is not a wheel, and building it would run its code.")


def main() -> None:
    import importlib.util
    import runpy
    import sysconfig
    from pathlib import Path

    if importlib.util.find_spec("pip") is None:
        # A virtual environment may have no pip. Python keeps one for making new environments.
        bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
        folders = [Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled), bundled]
        wheels = [wheel for folder in folders for wheel in folder.glob("pip-*.whl")]
        if not wheels:
            sys.exit(f"{sys.executable} has no pip. On Debian and Ubuntu: apt install python3-pip")
        sys.path.append(str(wheels[0]))
    sys.addaudithook(refuse_builds)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


main()
