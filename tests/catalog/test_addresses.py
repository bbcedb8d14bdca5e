import pytest

from catalog.addresses import client_address


@pytest.mark.parametrize(
    ("proxies", "forwarded", "believed"),
    [
        (0, "claimed", "peer"),
        (1, "claimed, real", "real"),
        (2, "real, outer", "real"),
        (1, "", "peer"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, forwarded, believed):
    settings.SEGUE_PROXIES = proxies
    request = rf.get("/", REMOTE_ADDR="peer", HTTP_X_FORWARDED_FOR=forwarded)
    assert client_address(request) == believed
