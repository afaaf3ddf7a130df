"""The promises made to users of earlier releases.

These tests use only public doors, and pass on the release that they pin. A failure here is a broken
promise: mend the product, and only ever add to the tests.
"""

import pytest

pytest.register_assert_rewrite("released.comparing")
