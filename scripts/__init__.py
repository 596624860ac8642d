"""What a maintainer runs in a checkout. None of it is installed."""
