"""Measurements that need files from outside the project, or a clock. Each takes the files' folder by path."""
