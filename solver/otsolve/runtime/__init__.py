"""What every job runs under: errors, limits, progress, streams and parallel jobs."""
