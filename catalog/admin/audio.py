"""Music files and scans in the admin."""
