"""Write reference.md, and the table of substitutes that ends porting.md, from the source."""

import importlib
import inspect
import pkgutil
from pathlib import Path

import prpy
from prpy.core.missing import SUBSTITUTES

FOLDER = Path(__file__).parent
NOT_PROVIDED = "| not provided | use |\n"


def entry(name):
    value = getattr(prpy, name)
    if value.__name__ != name:
        return f"| `{name}` | The same as `{value.__name__}`. |"
    call = name
    if not inspect.isclass(value):
        parameters = inspect.signature(value).parameters.values()
        stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
        call += f"({', '.join(stars.get(p.kind, '') + p.name for p in parameters)})"
    summary = inspect.getdoc(value).split("\n\n")[0].replace("\n", " ").replace("|", "\\|")
    return f"| `{call}` | {summary} |"


def reference():
    lines = ["# Reference", "", "Every public name, by family. `help(name)` gives its defaults and an example."]
    for family in pkgutil.iter_modules(prpy.__path__, "prpy."):
        package = importlib.import_module(family.name)
        modules = [importlib.import_module(m.name) for m in pkgutil.iter_modules(package.__path__, f"{family.name}.")]
        if names := [name for module in modules for name in getattr(module, "__all__", ())]:
            title = family.name.removeprefix("prpy.")
            lines += ["", f"## {title}", "", package.__doc__, "", "| name | does |", "|---|---|", *map(entry, names)]
    return "\n".join(lines) + "\n"


def porting():
    rows = [f"| `{'`, `'.join(names.split())}` | {substitute} |\n" for names, substitute in SUBSTITUTES.items()]
    written = (FOLDER / "porting.md").read_text("utf-8").split(NOT_PROVIDED)[0]
    return "".join([written, NOT_PROVIDED, "|---|---|\n", *rows])


PAGES = {"reference.md": reference, "porting.md": porting}

if __name__ == "__main__":
    for page, text in PAGES.items():
        (FOLDER / page).write_text(text(), "utf-8")
