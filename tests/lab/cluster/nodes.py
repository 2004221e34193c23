"""A two-node Ray cluster on loopback alone. Run as a program, it lasts until its input ends."""

import sys

LOOPBACK_ONLY = {
    # Otherwise Ray finds its address by a route to a public DNS server, and listens on every interface.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # With reporting off, Ray would still report that it is off.
    "RAY_USAGE_STATS_REPORT_URL": "",
    "RAY_AUTH_MODE": "disabled",
}


def home(folder):
    """Without this file in its home, Ray asks the metadata addresses of three clouds where it runs."""
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    return str(folder)


if __name__ == "__main__":
    from ray.cluster_utils import Cluster

    cluster = Cluster(enable_token_auth=False)
    options = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "include_log_monitor": False}
    cluster.add_node(include_dashboard=False, no_monitor=True, **options)
    cluster.add_node(**options)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
