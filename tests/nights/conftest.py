import pytest

pytest.register_assert_rewrite("tests.nights.promises", "tests.nights.faults")
