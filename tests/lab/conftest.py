from tests.cli.conftest import formalist

__all__ = ["formalist"]
