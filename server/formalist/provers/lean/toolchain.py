import os
from pathlib import Path
from platformdirs import user_data_path
def search_path() -> str:
    """Absolute folders only: a relative one would be read from the project, which would choose the program."""
    ours = user_data_path("formalist") / "tools" / "lean" / "bin"
    folders = [*map(Path, os.get_exec_path()), Path.home() / ".elan" / "bin", ours]
    return os.pathsep.join(str(folder) for folder in folders if folder.is_absolute())
