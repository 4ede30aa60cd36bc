from lab.conftest import lab, windows_lab

__all__ = ["lab", "windows_lab"]
