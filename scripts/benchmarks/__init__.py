"""What scripts/bench runs. The workloads in C and JavaScript are in tests/bench."""
